"""A game is rules plus a picture."""

import dataclasses
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from puzzles_widgets.drawing import Scene, to_svg
from puzzles_widgets.language import gettext, isolated, translatable

from .bots.alpha_beta import alpha_beta
from .bots.calling import HUMAN, Bot
from .bots.general import random_bot
from .bots.monte_carlo import monte_carlo
from .options import options_of
from .results import winner_of
from .seats import Player, players_in, seats_for
from .state import State, View, choices_in, is_lost, sets_costs

_OPENING_MOVES = 20
_BOTS_PAUSE_SECONDS = 0.4
_MINOR_WORDS = ("A", "And", "In", "Of", "The")
_PUNCTUATION = " ,;:\u060c\uff0c\uff1a\u3001"  # with the Arabic and Chinese forms
_CLAUSE_START = re.compile("(?=[,;:\u060c] |[\uff0c\uff1a\u3001]| [(])")
_HOW_TO_PLAY_ANY_GAME = translatable("Click to make a move.")
_NO_ENCODING = """{game} has no encoding for reinforcement learning. Give it, or a subclass, these:

    def rl_moves(self):
        return [...]  # every move that is ever legal: action 0, action 1 and so on

    def rl_observation(self, view, seat):
        return [...]  # what that seat sees, as numbers from 0 to 1, always as many
"""


@dataclass(frozen=True)
class Step:
    """One move as a viewer saw it, for a game's `describe`, `illustrate` and `pauses`."""

    before: Any
    """The view before the move."""
    move: Any
    """The move itself."""
    after: Any
    """The view after the move, and after any chance that followed it."""
    seat: int
    """The seat that moved."""
    run: int
    """How many moves this seat made in a row just before this one."""
    is_secret: bool = field(default=False, kw_only=True)
    """Whether the viewer may not know the move. Do not use `move` then: the engine would set that
    hook aside, and `check_game` reports it."""
    outcomes: tuple[Any, ...] = field(default=(), kw_only=True)
    """The outcomes of any chance that followed. Empty if anything is hidden from the viewer."""


@dataclass(frozen=True)
class Pause:
    """A scene that a widget shows for a time after a move, such as a miss in Memory.

    Moves are refused meanwhile. A match does not record pauses, and play without a widget skips
    them.
    """

    seconds: float | None
    """How long it lasts. With None, it lasts until a click."""
    scene: Scene
    """The picture to show."""
    status: str = ""
    """Takes the place of the line above the board."""
    shows_move: bool = field(default=False, kw_only=True)
    """Whether the scene shows the move as made, so that the move is announced with it."""


@dataclass(frozen=True)
class Game(ABC):
    """A game: its options, its first state and its picture. The rules are in its `State`.

    Subclass it with a frozen dataclass, and write `start` and `draw`. All else has a default.
    The fields are the game's options, and are saved with a match. Declare one with `option` to
    have it checked, and offered in the New Game dialog.

    `seats` is the number of players, by default 2. Set it from 1 to 4, or make it an option, and
    the dialog then seats as many as are chosen.

    A new game calls `start`, and `laid_out_for` once a page has said its size. A move calls
    `State.play` and then `pauses`. Each frame calls `status`, `draw` and `describe`, or in a replay
    `illustrate` in place of `draw`. A method may be called on any thread, and more than once for a
    move, so it should change nothing.
    """

    name: ClassVar[str]
    """What saved files call the game. By default `FourInARow` is "four-in-a-row". If you rename
    the class, set this to the old name, so that its files still open."""
    title: ClassVar[str]
    """What players see it called. By default `FourInARow` is "Four in a Row"."""
    how_to_play: ClassVar[str]
    """Paragraphs of plain text. The default is the class's docstring."""
    shows_scores: ClassVar[bool] = False
    """Whether the board and Continue show the scores before the game is over. If not, a game for
    one shows its count of moves, and any cost."""
    usual_level: ClassVar[str] = ""
    """The level that plays when none is asked for. By default a widget takes the middle one."""

    if TYPE_CHECKING:

        @property
        def seats(self) -> int: ...

    else:
        seats = 2  # A subclass may set from 1 to 4, or make it a field.

    def __init_subclass__(cls) -> None:
        words = re.findall(r"[A-Z][^A-Z]*", cls.__name__.removesuffix("Game")) or [cls.__name__]
        later_words = [word.lower() if word in _MINOR_WORDS else word for word in words[1:]]
        defaults = {
            "name": "-".join(words).lower(),
            "title": " ".join([words[0], *later_words]),
            "how_to_play": cls.__doc__ or getattr(cls, "how_to_play", _HOW_TO_PLAY_ANY_GAME),
        }
        for attribute, default in defaults.items():
            if attribute not in vars(cls):
                setattr(cls, attribute, default)

    def __post_init__(self) -> None:
        for declared in options_of(self):
            value = declared.check(getattr(self, declared.name))
            object.__setattr__(self, declared.name, value)  # The class is frozen.

    @abstractmethod
    def start(self, rng: Random) -> State:
        """The first state. Deal it with `rng`, and leave later chance to `CHANCE`.

        A saved game holds only its seed. So use only `rng.random`, `shuffle`, `sample`, `choice`,
        `randrange` and `randint`, which give the same results in every version of Python.
        """

    @abstractmethod
    def draw(self, view: Any, players: Sequence[Player]) -> Scene:
        """The picture of a view: a `Scene`, with a `Target` for each legal move.

        `players` has a `Player` for each seat. Draw the whole position every time, as the engine
        sends the browser only what has changed.
        """

    def bots(self) -> Mapping[str, Bot]:
        """The levels: opponents that can be asked for by name, weakest first.

        By default they are "random", "alpha-beta" and "monte-carlo", or only "random" in a game
        that hides information. If the fifth is called "level-5", it is shown as Level 5 in every
        language. See also `usual_level`.
        """
        if self.hides_information:
            return {"random": random_bot}
        return {"random": random_bot, "alpha-beta": alpha_beta, "monte-carlo": monte_carlo}

    def status(self, view: Any, players: Sequence[Player]) -> str:
        """The line above the board: whose turn it is, or how the game ended."""
        if view.to_move is None:
            return _ending(view, players)
        mover = players[view.to_move]
        line = gettext("Your turn") if mover.is_you else gettext("{name}’s turn")
        return line.format(name=mover.shown_name)

    def describe(self, step: Step, players: Sequence[Player]) -> str:
        """A move in words, for screen readers and replays.

        By default it is the label of the move's target, less any clause that the move changed:
        "column 1, empty" gives "You play column 1."
        """
        mover = players[step.seat]
        if step.is_secret:
            words = gettext("You make a move.") if mover.is_you else gettext("{name} makes a move.")
            return words.format(name=mover.shown_name)
        label_before = _labels_in(self.draw(step.before, players)).get(step.move, str(step.move))
        label_after = _labels_in(self.draw(step.after, players)).get(step.move, label_before)
        move = isolated(_still_true(label_before, label_after))
        words = gettext("You play {move}.") if mover.is_you else gettext("{name} plays {move}.")
        sentences = [words.format(name=mover.shown_name, move=move)]
        for outcome in step.outcomes:
            words = gettext("Chance gives {outcome}.")
            sentences.append(words.format(outcome=isolated(str(outcome))))
        return " ".join(sentences)

    @classmethod
    def translated(cls, text: str) -> str:
        """The game's `title`, its `how_to_play` or an option's label, in the current language.

        By default a game's own words are left as they are. To translate them, ask
        `current_language()`, as `draw`, `status` and `describe` may too.
        """
        return gettext(text) if text == _HOW_TO_PLAY_ANY_GAME else text

    def illustrate(self, step: Step, players: Sequence[Player]) -> Scene:
        """The picture of a move in a replay. By default it is the position after the move."""
        return self.draw(step.after, players)

    def pauses(self, step: Step, players: Sequence[Player]) -> Sequence[Pause]:
        """The `Pause`s that a widget shows between a move and the new position.

        By default a person's move has none, and a bot's waits 0.4 seconds.
        """
        if players[step.seat].is_person:
            return ()
        return (Pause(_BOTS_PAUSE_SECONDS, self.draw(step.before, players)),)

    def check_start(self, state: Any) -> None:  # noqa: B027
        """Raise `ValueError` if this game cannot start from a state, such as one of another size.

        It is asked of a `start=`, and of the start in a saved game, whose fields may hold anything.
        The engine has checked only the state's class and its number of scores.
        """

    def laid_out_for(self, width: float, height: float) -> "Game":
        """A copy of the game whose picture suits a space of so many pixels. By default, itself.

        Memory chooses its columns in this way. A widget asks once for each game that it deals or
        opens, so nothing moves while it is played.
        """
        return self

    def rl_moves(self) -> Sequence[Any]:
        """For reinforcement learning: every move that is ever legal. An action is an index here.

        List each once, as the state's `moves()` would give it. Leave out the outcomes of chance.
        """
        raise NotImplementedError(_NO_ENCODING.format(game=type(self).__name__))

    def rl_observation(self, view: Any, seat: int) -> Sequence[Any]:
        """For reinforcement learning: a seat's view as numbers from 0 to 1.

        Return a list, nested lists or an array, always of one shape. It is also asked for out of
        turn, and when the game is over.
        """
        raise NotImplementedError(_NO_ENCODING.format(game=type(self).__name__))

    @property
    def format_version(self) -> int:
        """The oldest version of the saved games' format whose readers understand `to_record`."""
        return 2

    def to_record(self) -> dict[str, Any]:
        """The fields as JSON values. Override it, with `from_record`, for richer fields."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Game":
        """The game that `to_record` wrote. Lists come back as tuples."""
        return cls(**record)

    @property
    def hides_information(self) -> bool:
        """Whether any seat's view differs from the state, at the start or soon after it."""
        for state in random_states(self, _OPENING_MOVES):
            if type(state).view is State.view:
                return False
            if any(state.view(seat) is not state for seat in range(self.seats)):
                return True
        return False

    def svg(self, view: View) -> str:
        """A view as SVG. Return it from a state's `_repr_svg_` to have that show in a notebook."""
        players = players_in(seats_for([HUMAN] * self.seats))
        return to_svg(self.draw(view, players))


def has_chance(game: Game) -> bool:
    """Whether the engine may have outcomes to draw for a game."""
    opening = random_states(game, _OPENING_MOVES)
    return any(callable(getattr(state, "chances", None)) for state in opening)


def has_costs(game: Game) -> bool:
    """Whether it is a game for one whose moves have costs of their own."""
    return game.seats == 1 and sets_costs(game.start(Random(0)))


def random_states(game: Game, most: int) -> Iterator[State]:
    """The first states of a random game, which is the same one every time."""
    rng = Random(0)
    state = game.start(rng)
    for _ in range(most):
        yield state
        moves = () if state.to_move is None else choices_in(state)
        if not moves:
            return
        state = state.play(rng.choice(moves))


def _labels_in(scene: Scene) -> dict[Any, str]:
    return {target.move: str(target.label) for target in scene.targets}


def _still_true(before: str, after: str) -> str:
    """A target's label without the clauses that its move has changed, unless that is all of it.

    >>> _still_true("row 2, column 1, empty", "row 2, column 1, O")
    'row 2, column 1'
    >>> _still_true("pit 3 (4 seeds)", "pit 3 (empty)")
    'pit 3'
    >>> _still_true("hold 12", "hold 0")
    'hold 12'
    """
    clauses_after = {clause.strip(_PUNCTUATION) for clause in _CLAUSE_START.split(after)}
    clauses = _CLAUSE_START.split(before)
    unchanged = [clause for clause in clauses if clause.strip(_PUNCTUATION) in clauses_after]
    return "".join(unchanged).strip(_PUNCTUATION) or before


def _ending(end: View, players: Sequence[Player]) -> str:
    """How a game ended, in words."""
    if is_lost(end):
        line = gettext("You lose") if players[0].is_you else gettext("{name} loses")
        return line.format(name=players[0].shown_name)
    winner = winner_of(end)
    if winner is not None:
        line = gettext("You win") if players[winner].is_you else gettext("{name} wins")
        return line.format(name=players[winner].shown_name)
    best = max(end.scores)
    scored = zip(players, end.scores, strict=True)
    tied = [player.shown_name for player, score in scored if score == best]
    if len(tied) == len(players):
        return gettext("It’s a draw")
    return gettext("A tie for first place: {names}").format(names=" · ".join(tied))


def check_is_game(game: object) -> Game:
    """`game`, if it is a Game. Otherwise raises TypeError."""
    if isinstance(game, Game):
        return game
    if isinstance(game, type) and issubclass(game, Game):
        raise TypeError(f"game must be a game, not its class: write {game.__name__}().")
    kind = f"the class {game.__name__}" if isinstance(game, type) else type(game).__name__
    raise TypeError(f"game must be a Game, such as DotsAndBoxesGame() or MemoryGame(), not {kind}.")
