"""Make the Dots and Boxes puzzles: python scripts/make_puzzles.py

It plays seeded games, and looks through them for positions that suit a theme. Each theme says,
from the shape of the board, which lines its prompt asks for. A position is kept only if the solver
proves that just those lines win, and that they are all equally good.

Difficulty is measured in lines not yet drawn, which is how far there is to look ahead. It rises
on average from each theme to the next, and within a theme through the puzzles of one move and then
through those that are played to the end. Nothing depends on the clock, so every run writes the same
file, in a minute or two.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random

from puzzles_widgets.dots_and_boxes import Board, Line, solve
from puzzles_widgets.dots_and_boxes.chains import LONG, Layout
from puzzles_widgets.dots_and_boxes.puzzles import FILE, THEMES, Goal
from puzzles_widgets.dots_and_boxes.themes import Shape, long_chains

SEED = 1
PER_THEME = 12
SIZES = [(2, 2), (2, 3), (3, 3), (3, 4), (4, 4), (4, 5), (5, 5), (5, 5)]
CARELESSNESS = 0.04
"""The share of lines that are drawn at random, which varies the scores and the shapes."""
MOST_GAMES = 50_000
PATIENCE = 4_000
"""Each time this many games have passed, a puzzle may be one more line off the size intended."""
MOST_JUNCTIONS = 6
"""Boxes with fewer than two sides. The solver's work grows with them, and a phone has to do it."""
MOST_CLUTTER = 0.6
"""Boxes already taken for each line left, which keeps a small puzzle on a small board."""
LINES_PER_ANSWER = 3
"""At most one line in this many is right, so guessing seldom works."""


class Position(Shape):
    """A moment in a game, with the facts about it that only the choice of puzzles needs."""

    def __init__(self, board: Board, previous: "Position | None") -> None:
        super().__init__(board)
        self.previous = previous

    @property
    def start_of_turn(self) -> "Position":
        if self.previous and self.previous.board.to_move == self.board.to_move:
            return self.previous.start_of_turn
        return self

    @property
    def is_presentable(self) -> bool:
        """Whether the first player is to move, on a board that is tidy and quick to solve."""
        return (
            self.board.to_move == 0
            and sum(self.board.scores) <= MOST_CLUTTER * self.lines_left
            and sum(missing > 2 for missing in self.board._missing) <= MOST_JUNCTIONS
        )

    @cached_property
    def gifts(self) -> dict[Line, int]:
        return {line: self.gift(line) for line in self.board.moves()}

    @cached_property
    def cheapest(self) -> set[Line]:
        return {line for line, given in self.gifts.items() if given == self.least_gift}

    @cached_property
    def margins(self) -> dict[Line, int]:
        """The first player's final margin after each line, with perfect play."""
        mine, theirs = self.board.scores
        return {line: mine - theirs + gain for line, gain in solve(self.board).move_values.items()}

    @cached_property
    def winning(self) -> set[Line]:
        return {line for line, margin in self.margins.items() if margin > 0}

    @cached_property
    def shape(self) -> tuple[object, ...]:
        """What stays the same when a board is turned or mirrored, or its chains are bent."""
        chains = sorted((len(chain), chain.is_loop) for chain in self.chains)
        return self.lines_left, len(self.safe), *chains

    def has_only(self, answers: set[Line]) -> bool:
        """Whether these few lines win, all by the same margin, and no others do."""
        return (
            0 < len(answers) * LINES_PER_ANSWER <= self.lines_left
            and answers == self.winning
            and len({self.margins[line] for line in answers}) == 1
        )


# Each of these gives the lines that a prompt asks for, or none if the position does not suit it.


def taking(at: Position) -> set[Line]:
    if not at.offer:
        return set()
    return set(filter(at.takes, at.board.moves()))


def playing_safe(at: Position) -> set[Line]:
    return at.safe if not at.offer and len(at.safe) <= 2 else set()


def giving_one(at: Position) -> set[Line]:
    return at.cheapest if at.least_gift == 1 else set()


def giving_several(at: Position) -> set[Line]:
    return at.cheapest if at.least_gift > 1 else set()


def declining(at: Position, price: int) -> set[Line]:
    """The line that hands the last boxes back, where all that is left is long."""
    return {at.decline} if at.decline and at.price_of_control() == price else set()


def was_opened(at: Position, *, loop: bool) -> bool:
    """Whether the opponent's last line opened a loop, or a long chain, with nothing on offer."""
    before = at.start_of_turn.previous
    line = at.start_of_turn.board.last_line
    if not before or not line or before.offer:
        return False
    return any(
        chain.is_loop == loop and len(chain) == before.gifts[line] >= LONG
        for chain in before.chains
        if set(chain.boxes) & set(at.board.boxes_beside(line))
    )


def double_crossing(at: Position) -> set[Line]:
    answers = declining(at, price=2)
    return answers if answers and was_opened(at, loop=False) and long_chains(at.board) else set()


def leaving_four(at: Position) -> set[Line]:
    answers = declining(at, price=4)
    return answers if answers and was_opened(at, loop=True) else set()


def is_close_call(at: Position) -> bool:
    """Whether to take or to decline is a choice that has to be counted out."""
    if not at.offer or at.offer.decline is None or at.safe or long_chains(at.board) < 2:
        return False
    take = at.lines[at.offer.take]
    decline = at.lines[at.offer.decline]
    taken, _ = at.layout.copy().take_all()
    is_alone = taken == at.offer.price
    return is_alone and abs(at.margins[take] - at.margins[decline]) <= 4


def taking_all(at: Position) -> set[Line]:
    return taking(at) if is_close_call(at) else set()


def leaving_some(at: Position) -> set[Line]:
    return at.winning - taking(at) if is_close_call(at) else set()


def handing_out(at: Position) -> set[Line]:
    """The lines between two boxes that fall together, where no gift is smaller."""
    if at.least_gift != 2:
        return set()
    return set(filter(at.is_handout, at.cheapest))


def lines_in_loops(at: Position) -> set[Line]:
    """Those that open a loop, where every gift is long."""
    if at.least_gift < LONG:
        return set()
    return set(filter(at.opens_loop, at.board.moves()))


def opening_a_loop(at: Position) -> set[Line]:
    """The winning lines, where they open a loop though a chain is no larger."""
    loops = lines_in_loops(at)
    return at.winning if loops and at.cheapest - loops and at.winning <= loops else set()


def opening_a_chain(at: Position) -> set[Line]:
    """The winning lines, where there is a loop and it is a mistake."""
    loops = lines_in_loops(at)
    return at.winning if loops and not at.winning & loops else set()


def evening_the_chains(at: Position) -> set[Line]:
    """The safe lines that leave an even number of long chains, where that number is then final."""
    if at.offer or len(at.safe) < 3 or any(chain.is_loop for chain in at.chains):
        return set()
    if at.wanted_parity == 1:
        return set()
    counts = {line: long_chains(at.board.play(line)) for line in at.safe}
    even = {line for line, count in counts.items() if count % 2 == 0}
    if 0 in counts.values() or 2 * len(even) > len(counts):
        return set()
    return even if all(map(at.settles_count, even)) else set()


def sacrificing(at: Position) -> set[Line]:
    if at.offer or len(at.safe) < 2 or at.winning & at.safe or len(at.winning) > 3:
        return set()
    return at.winning


Question = Callable[[Position], set[Line]]


@dataclass(frozen=True)
class Recipe:
    """How to make a theme's puzzles."""

    theme: str
    questions: tuple[Question, ...]
    """They share the puzzles equally, in no set order."""
    fewest_lines: int
    most_lines: int
    wins: int = 0
    """How many of the last are played to the end."""


COURSE = (
    Recipe("take", (taking,), 4, 14),
    Recipe("safe", (playing_safe,), 5, 16),
    Recipe("least", (giving_one, giving_one, giving_several), 7, 16),
    Recipe("double-cross", (double_crossing,), 6, 19, wins=4),
    Recipe("loop", (leaving_four,), 9, 18, wins=4),
    Recipe("take-or-leave", (taking_all, leaving_some), 9, 21, wins=3),
    Recipe("handout", (handing_out,), 10, 22, wins=3),
    Recipe("opening", (opening_a_loop, opening_a_chain), 13, 21, wins=3),
    Recipe("count", (evening_the_chains,), 14, 25, wins=3),
    Recipe("sacrifice", (sacrificing,), 13, 28, wins=4),
)


@dataclass(frozen=True, eq=False)
class Slot:
    """A place in the course."""

    theme: str
    question: Question
    lines: int
    """About how many are left to draw on its board."""
    goal: Goal


def slots(recipe: Recipe, rng: Random) -> Iterator[Slot]:
    questions = [*recipe.questions] * (PER_THEME // len(recipe.questions))
    rng.shuffle(questions)
    step = (recipe.most_lines - recipe.fewest_lines) / (PER_THEME - 1)
    for number, question in enumerate(questions):
        goal: Goal = "move" if number < PER_THEME - recipe.wins else "win"
        yield Slot(recipe.theme, question, recipe.fewest_lines + round(number * step), goal)


def least_giving(layout: Layout, order: list[int]) -> int:
    """The first line in the order that is safe, or else the first that gives away the least."""
    for line in order:
        if layout.is_safe(line):
            return line
    links = layout.links()
    openers = [line for line in order if line in links]
    return min(openers, key=lambda line: layout.gift(links[line]))


def game(rng: Random) -> Iterator[Position]:
    """A game between beginners, who take what they can and mostly give away the least."""
    at = Position(Board(*rng.choice(SIZES)), None)
    order = list(range(len(at.lines)))
    rng.shuffle(order)
    while order:
        yield at
        if rng.random() < CARELESSNESS:
            line = order[0]
        elif at.offer:
            line = at.offer.take
        else:
            line = least_giving(at.layout, order)
        order.remove(line)
        at = Position(at.board.play(at.lines[line]), at)


def matches(
    positions: Iterator[Position], empty: list[Slot], slack: int
) -> Iterator[tuple[Slot, Position]]:
    """The slots that a game could fill, each with its position."""
    for at in positions:
        if not at.is_presentable:
            continue
        for slot in empty:
            # To be played out, an open chain or loop is shown whole: when to stop is the lesson.
            is_whole = slot.goal == "win" and slot.question in (double_crossing, leaving_four)
            shown = at.start_of_turn if is_whole else at
            if (
                abs(shown.lines_left - slot.lines) <= slack
                and at.has_only(slot.question(at))
                and (not is_whole or shown.has_only(taking(shown)))
            ):
                yield slot, shown


def fill(course: list[Slot], rng: Random) -> dict[Slot, Board]:
    """A board for every slot, each of a new shape and from a game of its own."""
    boards: dict[Slot, Board] = {}
    empty = course.copy()
    shapes = set()
    for played in range(MOST_GAMES):
        for slot, at in matches(game(rng), empty, slack=played // PATIENCE):
            if at.shape not in shapes:
                boards[slot] = at.board
                shapes.add(at.shape)
                empty.remove(slot)
                break
        if not empty:
            return boards
    raise SystemExit(f"{MOST_GAMES} games had no position for {empty}.")


def main() -> None:
    rng = Random(SEED)
    boards = fill([slot for recipe in COURSE for slot in slots(recipe, rng)], rng)

    def place(slot: Slot) -> tuple[int, bool, int]:
        return list(THEMES).index(slot.theme), slot.goal == "win", len(boards[slot].moves())

    with FILE.open("w", encoding="utf-8", newline="\n") as file:
        for slot in sorted(boards, key=place):
            board = boards[slot]
            record = {
                "theme": slot.theme,
                "goal": slot.goal,
                "size": [board.rows, board.cols],
                "moves": board.to_moves(),
            }
            print(json.dumps(record), file=file)
    print(f"Wrote {len(boards)} puzzles to {FILE}")


if __name__ == "__main__":
    main()
