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

from .bots.calling import HUMAN, Bot
from .bots.general import alpha_beta, monte_carlo, random_bot
from .options import options_of
from .results import leader
from .seats import Player, players_in, seats_for
from .state import State, View, choices_in, is_lost

_OPENING_MOVES = 20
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
    """One move with any chance that followed it, and the views on either side."""

    before: Any
    move: Any
    after: Any
    seat: int
    run: int
    """How many moves this seat made in a row just before this one."""
    is_secret: bool = field(default=False, kw_only=True)
    """Whether the viewer may not know the move. Nothing shown may then depend on `move`."""
    outcomes: tuple[Any, ...] = field(default=(), kw_only=True)
    """What chance then gave, unless something is hidden from the viewer."""


@dataclass(frozen=True)
class Pause:
    """A passing scene, held for `seconds` (None: until a click), while moves are refused."""

    seconds: float | None
    scene: Scene
    status: str = ""
    """Takes the place of the line above the board."""
    shows_move: bool = field(default=False, kw_only=True)
    """Whether the scene shows the move as made, so that the move is announced with it."""


@dataclass(frozen=True)
class Game(ABC):
    """A game's rules and picture. Subclass it with a frozen dataclass whose fields are its options.

    Only `start` and `draw` are required.
    """

    name: ClassVar[str]
    """What saved files call the game. The default comes from the class's name."""
    title: ClassVar[str]
    how_to_play: ClassVar[str]
    """Paragraphs of plain text. The default is the class's docstring."""
    shows_scores: ClassVar[bool] = False
    """Whether the scores mean something to a player before the game is over."""

    if TYPE_CHECKING:

        @property
        def seats(self) -> int: ...

    else:
        seats = 2  # A subclass may set from 1 to 4, or make it a field.

    def __init_subclass__(cls) -> None:
        words = re.findall(r"[A-Z][^A-Z]*", cls.__name__.removesuffix("Game")) or [cls.__name__]
        minor = ("A", "And", "In", "Of", "The")
        defaults = {
            "name": "-".join(words).lower(),
            "title": " ".join([words[0], *(w.lower() if w in minor else w for w in words[1:])]),
            "how_to_play": cls.__doc__ or getattr(cls, "how_to_play", _HOW_TO_PLAY_ANY_GAME),
        }
        for attribute, default in defaults.items():
            if attribute not in vars(cls):
                setattr(cls, attribute, default)

    def __post_init__(self) -> None:
        for declared in options_of(self):
            object.__setattr__(self, declared.name, declared.check(getattr(self, declared.name)))

    @abstractmethod
    def start(self, rng: Random) -> State:
        """The first position. Deal it with `rng`, and leave later chance to CHANCE."""

    @abstractmethod
    def draw(self, view: Any, players: Sequence[Player]) -> Scene:
        """The picture of a view, with a target for each move."""

    def bots(self) -> Mapping[str, Bot]:
        """The opponents that can be asked for by name, weakest first."""
        if self.hides_information:
            return {"random": random_bot}
        return {"random": random_bot, "alpha-beta": alpha_beta, "monte-carlo": monte_carlo}

    def status(self, view: Any, players: Sequence[Player]) -> str:
        """The line above the board: whose turn it is, or how the game ended."""
        is_over = view.to_move is None
        if is_over and is_lost(view):
            line = gettext("You lose") if players[0].is_you else gettext("{name} loses")
            return line.format(name=players[0].shown_name)
        if (seat := leader(view.scores) if is_over else view.to_move) is None:
            return _tie(view.scores, players)
        if players[seat].is_you:
            return gettext("You win") if is_over else gettext("Your turn")
        line = gettext("{name} wins") if is_over else gettext("{name}’s turn")
        return line.format(name=players[seat].shown_name)

    def describe(self, step: Step, players: Sequence[Player]) -> str:
        """A move in words, for screen readers and replays."""
        is_you, name = players[step.seat].is_you, players[step.seat].shown_name
        if step.is_secret:
            words = gettext("You make a move.") if is_you else gettext("{name} makes a move.")
            return words.format(name=name)
        before = _labels_in(self.draw(step.before, players)).get(step.move, str(step.move))
        after = _labels_in(self.draw(step.after, players)).get(step.move, before)
        words = gettext("You play {move}.") if is_you else gettext("{name} plays {move}.")
        move = words.format(name=name, move=isolated(_still_true(before, after)))
        chance = gettext("Chance gives {outcome}.")
        return " ".join([move, *(chance.format(outcome=isolated(str(o))) for o in step.outcomes)])

    @classmethod
    def translated(cls, text: str) -> str:
        """The game's `title`, its `how_to_play` or an option's label, in the current language.

        By default a game's own words are left as they are.
        """
        return gettext(text) if text == _HOW_TO_PLAY_ANY_GAME else text

    def illustrate(self, step: Step, players: Sequence[Player]) -> Scene:
        """The picture of a move in a replay."""
        return self.draw(step.after, players)

    def pauses(self, step: Step, players: Sequence[Player]) -> Sequence[Pause]:
        """What a widget shows between a move and its result. By default a bot takes a breath."""
        if players[step.seat].is_person:
            return ()
        return (Pause(0.4, self.draw(step.before, players)),)

    def laid_out_for(self, width: float, height: float) -> "Game":
        """The same game, with a picture that suits a space of so many pixels.

        A widget asks once for each new game, so nothing moves while it is played.
        """
        return self

    def rl_moves(self) -> Sequence[Any]:
        """Every move that is ever legal. In reinforcement learning, an action is an index here."""
        raise NotImplementedError(_NO_ENCODING.format(game=type(self).__name__))

    def rl_observation(self, view: Any, seat: int) -> Sequence[Any]:
        """A seat's view for a learner: numbers from 0 to 1, or rows of them, always as many."""
        raise NotImplementedError(_NO_ENCODING.format(game=type(self).__name__))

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
        for state in _opening(self):
            if type(state).view is State.view:
                return False
            if any(state.view(seat) is not state for seat in range(self.seats)):
                return True
        return False

    def svg(self, view: View) -> str:
        """A view as SVG, for a state's `_repr_svg_`."""
        return to_svg(self.draw(view, players_in(seats_for([HUMAN] * self.seats))))


def has_chance(game: Game) -> bool:
    """Whether the engine may have outcomes to draw for a game."""
    return any(callable(getattr(state, "chances", None)) for state in _opening(game))


def _opening(game: Game) -> Iterator[State]:
    """The first states of a random game."""
    state = game.start(rng := Random(0))
    for _ in range(_OPENING_MOVES):
        yield state
        if state.to_move is None or not (moves := choices_in(state)):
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
    later = {clause.strip(_PUNCTUATION) for clause in _CLAUSE_START.split(after)}
    kept = [each for each in _CLAUSE_START.split(before) if each.strip(_PUNCTUATION) in later]
    return "".join(kept).strip(_PUNCTUATION) or before


def _tie(scores: Sequence[float], players: Sequence[Player]) -> str:
    best = [p.shown_name for p, score in zip(players, scores, strict=True) if score == max(scores)]
    if len(best) == len(players):
        return gettext("It’s a draw")
    return gettext("A tie for first place: {names}").format(names=" · ".join(best))


def check_is_game(game: object) -> Game:
    if isinstance(game, Game):
        return game
    if isinstance(game, type) and issubclass(game, Game):
        raise TypeError(f"game must be a game, not its class: write {game.__name__}().")
    kind = f"the class {game.__name__}" if isinstance(game, type) else type(game).__name__
    raise TypeError(f"game must be a Game, such as DotsAndBoxesGame() or MemoryGame(), not {kind}.")
