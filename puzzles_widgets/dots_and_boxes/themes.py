"""How the puzzles' themes are told apart, by the shape of the board and with no search.

scripts/make_puzzles.py picks positions by these facts, and `theme_of` names a mistake by them.
"""

from functools import cached_property

from .board import Board, Chain
from .chains import LONG, Layout
from .grid import Line

# Every order of the safe lines is tried to count the long chains, so there must be few.
_MOST_SAFE_LINES = 10
_MOST_LINES = 60


class Shape:
    """A board, and facts about it that are worked out when they are first needed."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.layout = board._layout()
        self.lines = self.layout.grid.lines
        self.lines_left = sum(self.layout.is_open)
        self.offer = self.layout.offer()

    @cached_property
    def chains(self) -> tuple[Chain, ...]:
        return self.board.chains()

    @cached_property
    def safe(self) -> set[Line]:
        return {self.lines[line] for line in self.layout.safe_lines()}

    @cached_property
    def least_gift(self) -> int:
        """The fewest boxes that must be given away now: none if there is one to take."""
        if self.offer or self.safe:
            return 0
        return min(map(self.layout.gift, self.layout.links().values()))

    @property
    def decline(self) -> Line | None:
        """The line that hands the last boxes on offer back, if it is time to choose."""
        if self.offer is None or self.offer.decline is None:
            return None
        return self.lines[self.offer.decline]

    def gift(self, line: Line) -> int:
        """How many boxes can be taken after a line."""
        after = self.layout.copy()
        after.draw(self.board._number(line))
        taken, _ = after.take_all()
        return taken

    def takes(self, line: Line) -> bool:
        return self.board.play(line).scores != self.board.scores

    def price_of_control(self) -> int:
        """The boxes to hand back where all else is long: two of a chain, four of a loop, or 0."""
        if self.offer is None or self.decline is None:
            return 0
        rest = self.layout.copy()
        taken, _ = rest.take_all()
        is_all_long = all(rest.gift(link) >= LONG for link in rest.links().values())
        return taken if taken == self.offer.price and is_all_long else 0

    def is_handout(self, line: Line) -> bool:
        """Whether a line lies between two boxes that fall together."""
        pairs = [set(chain.boxes) for chain in self.chains if len(chain) == 2]
        return set(self.board.boxes_beside(line)) in pairs

    def opens_loop(self, line: Line) -> bool:
        box = self.board.boxes_beside(line)[0]
        return any(chain.is_loop and box in chain.boxes for chain in self.chains)

    @property
    def wanted_parity(self) -> int:
        """The long chain rule: the mover gets control if their number leaves this over two."""
        boxes_left = self.board.rows * self.board.cols - sum(self.board.scores)
        return (self.lines_left - boxes_left + 1) % 2

    def settles_count(self, line: Line) -> bool:
        """Whether a safe line leaves the long chains that the mover wants, and no more can form."""
        after = self.board.play(line)
        count = long_chains(after)
        is_wanted = count > 0 and count % 2 == self.wanted_parity
        return is_wanted and _endings(after._layout(), {}) == {count}


def long_chains(board: Board) -> int:
    return sum(len(chain) >= LONG and not chain.is_loop for chain in board.chains())


def theme_of(board: Board, played: Line, better: Line) -> str | None:
    """The key in `THEMES` of the idea that a mistake missed, or None if no theme teaches it.

    `better` is a best line, and a safe one if any safe line is as good.
    """
    at = Shape(board)
    if at.offer:
        return _missed_in_taking(at, played, better)
    if at.safe:
        return _missed_among_safe_lines(at, played, better)
    return _missed_in_giving(at, played, better)


def _missed_in_taking(at: Shape, played: Line, better: Line) -> str | None:
    if better == at.decline:
        return {2: "double-cross", 4: "loop"}.get(at.price_of_control(), "take-or-leave")
    if played == at.decline:
        return "take-or-leave"
    return None if at.takes(played) else "take"


def _missed_among_safe_lines(at: Shape, played: Line, better: Line) -> str | None:
    if played not in at.safe:
        return "safe" if better in at.safe else None
    if better not in at.safe:
        return "sacrifice"
    if len(at.safe) > _MOST_SAFE_LINES or at.lines_left > _MOST_LINES:
        return None
    return "count" if at.settles_count(better) and not at.settles_count(played) else None


def _missed_in_giving(at: Shape, played: Line, better: Line) -> str | None:
    if at.least_gift >= LONG and at.opens_loop(played) != at.opens_loop(better):
        return "opening"
    if at.gift(better) == at.least_gift < at.gift(played):
        return "least"
    if at.is_handout(better) and at.gift(played) == 2 and not at.is_handout(played):
        return "handout"
    return None


def _endings(layout: Layout, known: dict[bytes, set[int | None]]) -> set[int | None]:
    """How many long chains may get opened if both give the least. A loop makes it None."""
    key = bytes(layout.is_open)
    if key in known:
        return known[key]
    gifts = {line: layout.gift(link) for line, link in layout.links().items()}
    found: set[int | None] = set() if gifts else {0}
    for line, given in gifts.items():
        if given == min(gifts.values()):
            rest = layout.copy()
            rest.draw(line)
            _, price = rest.take_all()
            for later in _endings(rest, known):
                if later is None or price == 4:
                    found.add(None)
                else:
                    found.add(later + 1 if given >= LONG else later)
            if given or len(found) > 1:
                break  # Every order of the safe lines is tried, but only one of the gifts.
    known[key] = found
    return found
