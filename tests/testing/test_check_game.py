from dataclasses import dataclass, field, replace

import pytest

import puzzles_widgets as pw
from puzzles_widgets.drawing import Rect, Scene, Text
from puzzles_widgets.engine import Pause
from puzzles_widgets.testing import check_game
from tests.engine.toy_games import Nim, Pile, row_of_targets

ticks = iter(range(10**9))


@pytest.mark.parametrize(
    "game",
    [
        pw.DotsAndBoxesGame(2, 3),
        pw.MemoryGame(4),
        pw.MemoryGame(3, 2, faces=(("2×3", "6"), ("1×6", "6"), ("<b>", "a & b"))),
        Nim(),
    ],
    ids=repr,
)
def test_sound_games_pass(game):
    assert check_game(game) is None


def nim_with(**methods):
    return dataclass(frozen=True)(type("Flawed", (Nim,), methods))()


def pile_with(**members):
    flawed = type("FlawedPile", (Pile,), members)
    return nim_with(start=lambda self, rng: flawed(self.stones))


def starting_at(state):
    return nim_with(start=lambda self, rng: state)


def targets_with(**changes):
    def draw(self, view, players):
        scene = row_of_targets(view.moves())
        return replace(scene, targets=[replace(target, **changes) for target in scene.targets])

    return nim_with(draw=draw)


@dataclass(unsafe_hash=True)
class Assignable(pw.State):
    stones: int = 5
    to_move: int = 0
    scores: tuple = (0, 0)
    moves, play = Pile.moves, Pile.play


def play_in_place(self, move):
    vars(self).update(vars(Pile.play(self, move)))
    return self


@dataclass(frozen=True)
class Peephole:
    _state: Pile = field(repr=False)
    to_move = property(lambda self: self._state.to_move)
    scores = property(lambda self: self._state.scores)

    def moves(self):
        return self._state.moves()


class Undecorated(Nim):
    piles: int = pw.option(1, 1, 3)


BROKEN = {
    "must return a State, not tuple": starting_at((1, 2)),
    r"start\(\) raised ZeroDivisionError": nim_with(start=lambda self, rng: 1 / 0),
    "must be hashable": starting_at(Pile(5, 0, [0, 0])),
    "must be immutable, but its `stones`": starting_at(Assignable()),
    "must equal a copy": pile_with(__eq__=object.__eq__, __hash__=object.__hash__),
    "changed the state": pile_with(play=play_in_place),
    "returned None. Return the new state": pile_with(play=lambda self, move: None),
    r"play\(\d\) gave two different": pile_with(play=lambda self, move: Pile(next(ticks) + 1)),
    r"start\(\) gave two different": nim_with(start=lambda self, rng: Pile(next(ticks) % 9 + 1)),
    "though moves.. offers it, raised": pile_with(play=lambda self, move: {}[move]),
    "a list or a tuple, not generator": pile_with(moves=lambda self: (n for n in (1, 2))),
    "same move twice": pile_with(moves=lambda self: (1, 1)),
    "A move must be hashable": pile_with(moves=lambda self: ([1],)),
    "still offers moves": pile_with(moves=lambda self: (1,)),
    "is to move but has no moves": starting_at(Pile(0)),
    "over before the first move": starting_at(Pile(0, None)),
    "to_move must be a seat": starting_at(Pile(5, 2)),
    "scores must be 2 finite numbers": starting_at(Pile(5, 0, (0,))),
    "did not end the game": pile_with(play=lambda self, move: self),
    "disagrees with the state": pile_with(view=lambda self, seat: Pile(self.stones, seat)),
    "the same moves as the state": pile_with(view=lambda self, seat: replace(self, stones=1)),
    "holds the whole state": pile_with(view=lambda self, seat: Peephole(self)),
    "Pickling view": pile_with(__deepcopy__=lambda self, memo: self, __reduce__=lambda self: 1 / 0),
    "must return a Scene": nim_with(draw=lambda self, view, players: None),
    "as SVG raised": nim_with(draw=lambda self, view, players: Scene(1, 1, ["a circle"])),
    "two different pictures": nim_with(draw=lambda self, view, players: Scene(next(ticks) + 1, 1)),
    "no Target for the legal move 1": targets_with(enabled=False),
    "needs a label": targets_with(label=""),
    "the same label": targets_with(label="stone"),
    "the same area": targets_with(area=Rect(0, 0, 1, 1)),
    "outside the scene": targets_with(area=Rect(9, 0, 1, 1)),
    "stroke='glow', which is not": targets_with(highlight=Rect(0, 0, 1, 1, stroke="glow")),
    r"pauses\(\) gives a Text colour='dark'": nim_with(
        pauses=lambda self, step, players: [
            Pause(1, Scene(1, 1, [Text("a", 0, 0, 1, 1, colour="dark")]))
        ]
    ),
    r"status\(\) must return text": nim_with(status=lambda self, view, players: None),
    r"describe\(\) must return text": nim_with(describe=lambda self, step, players: ""),
    r"illustrate\(\) must return": nim_with(illustrate=lambda self, step, players: None),
    r"pauses\(\) must return": nim_with(pauses=lambda self, step, players: [0.5]),
    "The level 'cheat' raised": nim_with(bots=lambda self: {"cheat": lambda view: 9}),
    r"(?s)IndexError.*stones=30": nim_with(start=lambda self, rng: Pile(range(30)[self.stones])),
    "outside its limits but was accepted": nim_with(__post_init__=lambda self: None),
    "Put @dataclass": Undecorated(),
    "seats must be from 1 to 4": nim_with(seats=5),
    "cannot be saved": nim_with(to_record=lambda self: {"stones": {1}}),
    "not the same after saving": nim_with(to_record=lambda self: {"stones": 11}),
}


@pytest.mark.parametrize("message", BROKEN)
def test_a_broken_game_fails_with_advice(message):
    with pytest.raises(AssertionError, match=message):
        check_game(BROKEN[message], max_moves=100)


def test_the_error_gives_the_way_to_the_position():
    @dataclass(frozen=True)
    class Flawed(Nim):
        def draw(self, view, players):
            return row_of_targets(view.moves() if view.stones > 6 else ())

    with pytest.raises(AssertionError, match="no Target") as caught:
        check_game(Flawed())
    recipe = str(caught.value).partition("To get there: ")[2].rpartition("<locals>.")[2]
    assert 4 <= eval(f"Match({recipe}", {"Match": pw.Match, "Flawed": Flawed}).state.stones <= 6


def filled(colour):
    shapes = [Rect(0, 0, 1, 1, fill=colour)]
    return nim_with(draw=lambda _, view, __: replace(row_of_targets(view.moves()), shapes=shapes))


@pytest.mark.parametrize("colour", ["primary", "Ink", "#12345", "ff0000", "rgb(1, 2", (255, 0, 0)])
def test_an_unknown_colour_fails_with_the_themes_roles(colour):
    with pytest.raises(AssertionError, match=r"Rect fill=.*not a colour.*first, first-soft"):
        check_game(filled(colour))


@pytest.mark.parametrize(
    "colour",
    ["card", "none", "RebeccaPurple", "#abc", "#AABBCC80", "rgb(1 2 3 / 50%)", "oklch(.7 .1 20)"],
)
def test_real_colours_pass(colour):
    assert check_game(filled(colour), games=1) is None


@dataclass(frozen=True)
class Tosses(pw.State):
    """Six choices of 0 or 1. The first seat wins, but for the one game in 64 that is all ones."""

    made: tuple = ()
    to_move: int | None = 0
    scores: tuple = (0, 0)

    def moves(self):
        return (0, 1) if len(self.made) < 6 else ()

    def play(self, move):
        made = (*self.made, move)
        if len(made) < 6:
            return type(self)(made, len(made) % 2)
        return self.drawn(made) if all(made) else type(self)(made, None, (1, 0))

    def drawn(self, made):
        return type(self)(made, None)


class Undrawable(Tosses):
    def drawn(self, made):
        return Undrawable(made, 0)


@pytest.mark.parametrize("seed", range(5))
def test_a_forgotten_draw_is_found_and_no_bot_is_blamed(seed):
    with pytest.raises(AssertionError, match=r"(?s)^Seat 0 .*a draw.*moves=\[1, 1, 1, 1, 1, 1\]"):
        check_game(starting_at(Undrawable()), seed=seed)


def test_a_rare_ending_has_its_words_checked():
    def status(self, view, players):
        return None if sum(view.made) == 6 else "Playing"

    with pytest.raises(AssertionError, match=r"status\(\) must return text"):
        check_game(nim_with(start=lambda self, rng: Tosses(), status=status))
