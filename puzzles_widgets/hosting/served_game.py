"""What a host needs to know of a game: its links, its widget, and how its results are read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import puzzles_widgets as pw
from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import Option, options_of
from puzzles_widgets.engine.bots.calling import ADAPTIVE
from puzzles_widgets.engine.live.adaptive import can_adapt
from puzzles_widgets.engine.live.settings import seat_counts
from puzzles_widgets.engine.match_names import player_numbers
from puzzles_widgets.engine.results import result_for
from puzzles_widgets.engine.viewers import SHARED_SCREEN
from puzzles_widgets.language import gettext, numeral

FRIEND = "friend"
"""A link's opponent who plays on another device."""


class FirstTry(NamedTuple):
    """How a seat did when it was first tested on a pair."""

    seat: int
    pair: Any
    is_right: bool


@dataclass(frozen=True)
class ServedGame:
    """A game as a host offers it: one entry in the table of games.

    These methods suit any game, and a built-in game overrides some. An entry reaches a worker as a
    pickle, so its classes must be importable.
    """

    rules: type[pw.Game]
    widget: str = "GameWidget"
    """The name of its widget's class, so that the command line need not load the libraries."""
    switches: Sequence[str] = ()
    """A link's options that take yes or no."""
    delays: Sequence[str] = ()
    """A link's options that take seconds, or "click"."""
    texts: Sequence[str] = ()
    """A link's options that take any text, which `completed` checks."""
    export_options: Sequence[str] = ("think_time", "names")
    """Arguments of its widget that `export` has flags for, but that no link may set."""
    tagline: str = ""
    """A sentence under its title, on the choice of games."""
    icon: str = "icon.svg"
    sample: Callable[[], pw.Match] | None = None
    """The position on the choice of games, if not the first."""
    shortcuts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The labels and options of the links under that picture."""
    variant: str = ""
    """What Continue says is being played, as a format for the `game`."""

    def with_decks(self, decks: Mapping[str, Deck]) -> "ServedGame":
        """The entry with a teacher's decks on offer, in a game that has decks."""
        return self

    def with_more_decks(self, decks: Mapping[str, Deck]) -> "ServedGame":
        """The entry with decks that a link may name, but that are not on offer."""
        return self

    def number_options(self) -> dict[str, Option]:
        """A link's options that take a whole number, which are those of the rules."""
        return {option.name: option for option in options_of(self.rules)}

    def choices(self) -> dict[str, Sequence[str]]:
        """A link's options that take one of several names."""
        game = self.rules()
        if max(seat_counts(game)) == 1:
            return {}
        adaptive = [ADAPTIVE] if can_adapt(game) else []
        return {"opponent": [*game.bots(), *adaptive, pw.HUMAN, FRIEND]}

    def completed(self, options: dict[str, Any]) -> dict[str, Any]:
        """A link's options with this server's defaults. Raises ValueError if they clash."""
        if options.get("seats") == 1 and "opponent" in options:
            raise ValueError("seats must be at least 2 with an opponent, not 1.")
        starter = options.get("opponent_starts", 0)
        if starter > 1 and starter >= len(self._players(options)):
            raise ValueError(f"opponent_starts is {starter}, but there are fewer opponents.")
        return options

    def open(self, match: pw.Match | None, **options: Any) -> "pw.GameWidget":
        """The widget for a link's options, going on with `match` if there is one."""
        if options.get("opponent") == FRIEND:
            options["opponent"] = pw.HUMAN
        if self.widget == "GameWidget":
            return self._plain_widget(match, options)
        players = None if match else self._players(options)
        if options.pop("seats", None):
            options |= {"players": players, "opponent": None}
        widget_class: Callable[..., pw.GameWidget] = getattr(pw, self.widget)
        return widget_class(match=match, **options)

    def deck_name(self, settings: Mapping[str, Any]) -> str:
        """The name of the deck in a widget's settings, or "" in a game without decks."""
        return ""

    def unserved_deck(self, settings: Mapping[str, Any]) -> Deck | None:
        """The deck in a widget's settings, unless a link can name it."""
        return None

    def prefill_form(self, widget: Any, lessons: Sequence[Mapping[str, str]]) -> None:
        """Give a teacher's form her earlier choices, from her lessons' links, the latest first."""

    def carry_work_over(self, widget: Any, earlier: Any) -> object:
        """Give a teacher's form the work left in an earlier one, if any, such as an upload.

        Returns this form's work, which follows what she does, and is the next form's `earlier`.
        """
        return None

    def summary(self, match: Any, deck_name: str) -> tuple[str, str]:
        """What Continue says is being played, and how it stands."""
        variant = self.variant.format(game=match.game)
        if not match.game.shows_scores:
            return variant, SHARED_SCREEN.status(match.game, match.state, match.players)
        view = SHARED_SCREEN.views(match.state, match.players)[0]  # A score may be a secret.
        scores = (
            gettext("{name}: {score}").format(name=player.shown_name, score=numeral(score))
            for player, score in zip(match.players, view.scores, strict=True)
        )
        return variant, " · ".join(scores)

    def percentage(self, match: pw.Match) -> float | None:
        """The player's mark for a finished game, or None if its scores have no known range."""
        if match.game.seats == 1:
            return None
        seat = players_seat(match)
        if match.game.shows_scores and min(match.scores) >= 0 and any(match.scores):
            return 100 * match.scores[seat] / sum(match.scores)
        return {"win": 100, "draw": 50, "loss": 0}[result_for(seat, match.scores)]

    def has_percentage(self, match: pw.Match) -> bool:
        """Whether a match will have a `percentage` once it is over."""
        return match.game.seats > 1

    def first_tries(self, match: pw.Match) -> Iterator[FirstTry]:
        """One for each word that a seat has been tested on. Face-down games test only places."""
        return iter(())

    def turns_and_par(self, match: pw.Match) -> tuple[int, float] | None:
        """The turns that a solo game took and its par, in a game that has one."""
        return None

    def misses(self, match: Any) -> Iterator[tuple[int, Any]]:
        """Each pair that a seat got wrong and could have known, with the seat."""
        return iter(())

    def deck_of(self, match: Any, likely: Sequence[str]) -> str:
        """The name of the deck that a match was dealt from, judging by its cards."""
        return ""

    def with_defaults(self, asked: Mapping[str, str]) -> dict[str, str]:
        """The parts of a link, with the sizes, the deck and the opponent that it leaves out."""
        game = self.rules()
        usual = {
            name: str(getattr(game, name)) for name in self.number_options() if name != "seats"
        }
        if game.seats > 1:
            usual["opponent"] = _usual_level(game)
        return usual | dict(asked)

    def eased_setting(self, match: Any, asked: Mapping[str, str]) -> str | None:
        """The name of a setting in which a match was easier than a link with these parts asks."""
        return None

    def has_rules_of(self, match: Any, asked: Mapping[str, str]) -> bool:
        """Whether a match is the variant of its game that a link with these parts asks for."""
        return True

    def has_all_cards(self, match: Any) -> bool:
        """Whether a match has all the cards that its options call for."""
        return True

    def is_full_game(self, match: Any) -> bool:
        """Whether a match is more than a scrap of a game, such as one from a chosen position."""
        return True

    def options_for(self, match: pw.Match) -> dict[str, Any]:
        """The options of a link to a match's position, in a game whose links can hold one."""
        raise NotImplementedError

    def is_position(self, options: Mapping[str, Any]) -> bool:
        """Whether a link's options name a position, and not just a kind of game."""
        return False

    def is_set_up_as(self, match: pw.Match, asked: Mapping[str, str]) -> bool:
        """Whether a match began where a link with these parts begins."""
        return True

    @staticmethod
    def pair_scene(pair: Any) -> Scene:
        """The picture of a pair that `misses` gave."""
        raise NotImplementedError

    def _plain_widget(self, match: pw.Match | None, options: Mapping[str, Any]) -> "pw.GameWidget":
        """The widget of a game that has none of its own."""
        names = {"seed", *self.export_options} - self.number_options().keys()
        arguments = {name: options[name] for name in names if name in options}
        if match:
            return pw.GameWidget(match, **arguments)
        settings = {"opponent_starts": options.get("opponent_starts", False)}
        players = self._players(options)
        return pw.GameWidget(self._game(options), players, settings=settings, **arguments)

    def _game(self, options: Mapping[str, Any]) -> pw.Game:
        return self.rules(
            **{name: options[name] for name in self.number_options() if name in options}
        )

    def _players(self, options: Mapping[str, Any]) -> list[Any]:
        """A person, and the link's opponent in every other seat.

        By default that is `_usual_level`, or a person if the game is usually played alone.
        """
        game = self._game(options)
        if "opponent" in options:
            return [pw.HUMAN] + [options["opponent"]] * max(1, game.seats - 1)
        opponent = _usual_level(game) if self.rules().seats > 1 else pw.HUMAN
        return [pw.HUMAN] + [opponent] * (game.seats - 1)


Games = Mapping[str, ServedGame]
"""A table of games, by the names that links use."""


def sample_match(game: pw.Game, bots: Sequence[str], *, seed: int, moves: int) -> pw.Match:
    """The first moves of a game between bots, for an entry's `sample`."""
    return pw.run_match(game, bots, seed).rewind(moves)


def _usual_level(game: pw.Game) -> str:
    """A game's usual level, or else the weakest, or a person if it has none."""
    return game.usual_level or next(iter(game.bots()), pw.HUMAN)


def players_seat(match: pw.Match) -> int:
    """The seat of the first person, by player number."""
    numbers = player_numbers(match)
    seats = range(len(numbers))
    people = [seat for seat in seats if match.players[seat].is_person]
    return min(people or seats, key=lambda seat: numbers[seat])
