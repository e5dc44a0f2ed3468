"""The Memory widget."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, Literal

import ipywidgets

from puzzles_widgets.decks.cards.pairs import Figure, are_among
from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.names import SAVED_GAME
from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import Match, Pause, SaveError, check_seconds
from puzzles_widgets.language import gettext
from puzzles_widgets.memory.game import MISS_SECONDS, MemoryGame
from puzzles_widgets.memory.preferences import is_preference
from puzzles_widgets.memory.summary import Summary, in_seconds, summarise, verdict
from puzzles_widgets.memory.voicing import (
    Side,
    check_is_heard,
    checked_read_aloud,
    checked_spoken_only,
)
from puzzles_widgets.ui import Action, Choice, GameWidget

from .deck_field import DeckField
from .read_aloud import ReadAloud

_USUAL_PAIRS = 8
_LONGEST_MISS = 3600
_VOICING = ("read_aloud", "spoken_only")


class Memory(GameWidget):
    """Memory, alone or against an `opponent`: a level, a bot function or `HUMAN`.

    For up to four, list the `players` in order of play instead, as in `[HUMAN, HUMAN, "easy"]`.

    `deck` is a Deck, a dict, a list of pairs or of single faces, or a path; `other_decks` are on
    offer in the New Game dialog. `pairs` defaults to 8, or to all of a smaller deck. A miss stays
    up for `flip_back` seconds, by default 1, or with "click" until the next click. `match` is a
    game to go on with: it brings the settings that are not given. `names` are the people's, the
    player's first. `language` is a tag such as "es".

    `read_aloud` has the browser say the text: it is a language for the fronts and one for the
    backs, such as ("es", "en") or ("es", None). `spoken_only` is a side, "front" or "back", that
    is heard and not shown.
    """

    def __init__(
        self,
        pairs: int | None = None,
        flip_back: float | Literal["click"] | None = None,
        seed: int | None = None,
        *,
        deck: Any = None,
        opponent: Any = None,
        opponent_starts: int = False,
        other_decks: Iterable[Any] = (),
        match: Match | None = None,
        names: Sequence[str] | None = None,
        read_aloud: str | Sequence[str | None] | None = None,
        spoken_only: Side | None = None,
        language: str | None = None,
        players: Sequence[Any] | None = None,
    ) -> None:
        if players is not None and opponent is not None:
            raise TypeError("Give either players or an opponent, not both.")
        deck = None if deck is None else Deck.of(deck)
        decks = [Deck.of(other) for other in other_decks]
        settings = {
            "deck": deck,
            "flip_back": MISS_SECONDS if flip_back is None else _checked_flip_back(flip_back),
            "opponent": opponent,
            "opponent_starts": opponent_starts,
            "only": (),
            "read_aloud": checked_read_aloud(read_aloud),
            "spoken_only": checked_spoken_only(spoken_only),
        }
        check_is_heard(settings)
        game = MemoryGame(_at_most(_USUAL_PAIRS, deck) if pairs is None else pairs)
        self._pairs_asked_for = _USUAL_PAIRS if pairs is None else game.pairs
        if isinstance(match, Match) and isinstance(match.game, MemoryGame):
            voicing = {name: settings[name] for name in _VOICING if settings[name]}
            if voicing and match.game.faces:
                match = match.with_game(replace(match.game, **voicing))
            if flip_back is not None:
                match = match.with_settings(flip_back=settings["flip_back"])
        super().__init__(
            game, players, match=match, seed=seed, settings=settings, names=names, language=language
        )
        self._other_decks = decks
        self._deck_field: DeckField | None = None

    def new_game(self, *, seed: int | None = None, **changes: Any) -> None:
        wanted = changes.get("pairs", self._pairs_wanted)
        if (field := self._deck_field) and field.has_lowered_pairs_to(wanted):
            wanted = field.pairs_wanted
        if "deck" in changes:
            changes["deck"] = None if changes["deck"] is None else Deck.of(changes["deck"])
            changes.setdefault("pairs", _at_most(self._pairs_wanted, changes["deck"]))
        if "flip_back" in changes:
            changes["flip_back"] = _checked_flip_back(changes["flip_back"])
        if changes.keys() & {"deck", "pairs"}:
            changes.setdefault("only", ())
        if "read_aloud" in changes:
            changes["read_aloud"] = checked_read_aloud(changes["read_aloud"])
        if "spoken_only" in changes:
            check_is_heard({**self.settings, **changes})
        self._remember_deck()
        super().new_game(seed=seed, **changes)
        self._pairs_asked_for = wanted

    @property
    def summary(self) -> Summary:
        """The turns, par, missed pairs and time of a solo game."""
        seconds = self.seconds_played if self.match.is_over else None
        return replace(summarise(self.match), seconds=seconds)

    def replay_missed(self) -> None:
        """Start a game of just the pairs that were missed in this one."""
        if not (missed := self.summary.missed):
            raise RuntimeError("No pair has been missed in this game.")
        self.new_game(only=missed)

    def prefer_pairs(self, count: int) -> None:
        """Go up to `count` pairs when a bigger deck is chosen, if this deck has lowered the number.

        The game in play stays as it is.
        """
        self._pairs_asked_for = MemoryGame(count).pairs

    def actions(self) -> list[Action]:
        def has_missed(match: Match) -> bool:
            return _is_finished_solo(match) and bool(summarise(match).missed)

        return [
            *super().actions(),
            Action(gettext("Replay Missed Pairs"), self.replay_missed, shown=has_missed),
            Action(
                gettext("Whole Deck"),
                lambda: self.new_game(only=()),
                shown=lambda _: bool(self.settings["only"]),
            ),
        ]

    def fields(self) -> dict[str, ipywidgets.Widget]:
        self._remember_deck()
        fields, flip_back = super().fields(), self.settings["flip_back"]
        waits = sorted({MISS_SECONDS, 3.0, flip_back} - {"click"})
        choices = {in_seconds(wait): wait for wait in waits} | {gettext("Until a click"): "click"}
        self._deck_field = DeckField(
            self._other_decks,
            self.settings["deck"],
            fields["pairs"],
            self._pairs_wanted,
            last=self._deck_field,
        )
        read_aloud = ReadAloud(self._deck_field, *(self.settings[name] for name in _VOICING))
        return {
            "pairs": fields["pairs"],
            "deck": self._deck_field,
            "read_aloud": read_aloud,
            "spoken_only": read_aloud.spoken_only,
            **fields,
            "flip_back": Choice(gettext("Show a miss"), choices, flip_back),
        }

    def overlay(
        self, match: Match, scene: Scene, should_stop: Callable[[], bool]
    ) -> list[Scene] | None:
        if not _is_finished_solo(match):
            return None
        summary = replace(summarise(match), seconds=self.seconds_played)
        return [replace(scene, caption=verdict(summary, match))]

    def pace(self, pauses: Sequence[Pause]) -> Sequence[Pause]:
        """A miss is the one pause that shows its move as made."""
        flip_back = self.settings["flip_back"]
        seconds = None if flip_back == "click" else flip_back
        return [replace(pause, seconds=seconds) if pause.shows_move else pause for pause in pauses]

    def arrange(self, settings: Mapping[str, Any], seed: int) -> Match:
        game = MemoryGame(settings["pairs"], len(settings["players"]))
        deck, count = settings["deck"], game.pairs
        if settings["only"]:
            deck = Deck(settings["only"])
            count = deck.most_pairs
        if deck is not None:
            faces = deck.deal(count, Random(f"{seed}/deck"))
            game = MemoryGame(count, game.seats, faces=faces, **{n: settings[n] for n in _VOICING})
        return Match(game, seed=seed)

    def recall(self, match: Match) -> dict[str, Any]:
        faces = getattr(match.game, "faces", ())
        decks = [deck for deck in (self.settings["deck"], *self._other_decks) if deck is not None]
        source = next((deck for deck in decks if are_among(faces, deck.pairs)), None)
        deck = (source or Deck(faces, name=SAVED_GAME)) if faces else None
        settings = {**super().recall(match), "deck": deck, "only": ()}
        if faces:  # the figures have nothing to say, and leave these as they are
            settings |= {name: getattr(match.game, name, None) for name in _VOICING}
        if "flip_back" in match.settings:
            try:
                settings["flip_back"] = _checked_flip_back(match.settings["flip_back"])
            except (TypeError, ValueError) as error:
                raise SaveError(f"The saved game is damaged: {error}") from error
        pairs = match.settings.get("pairs")
        has_whole_deck = source or all(isinstance(front, Figure) for front, _ in faces)
        if has_whole_deck and type(pairs) is int and 0 < len(faces) < pairs:  # the missed pairs
            settings |= {"deck": source, "pairs": _at_most(pairs, source), "only": faces}
        return settings

    def is_preference(self, name: str, chosen: Any, as_set: Any) -> bool:
        return is_preference(name, chosen, as_set)

    @property
    def _pairs_wanted(self) -> int:
        """How many pairs there would be, if the deck were big enough."""
        pairs: int = self.settings["pairs"]
        was_lowered = pairs == _at_most(self._pairs_asked_for, self.settings["deck"])
        return self._pairs_asked_for if was_lowered else pairs

    def _remember_deck(self) -> None:
        deck = self.settings["deck"]
        if deck is not None:
            self._other_decks = [deck, *(other for other in self._other_decks if other is not deck)]


def _at_most(pairs: int, deck: Deck | None) -> int:
    return pairs if deck is None else min(pairs, deck.most_pairs)


def _checked_flip_back(value: object) -> float | str:
    if not isinstance(value, str):
        return check_seconds("flip_back", value, most=_LONGEST_MISS)
    if value != "click":
        raise ValueError(f'flip_back must be a number of seconds or "click", not {value!r}.')
    return value


def _is_finished_solo(match: Match) -> bool:
    return match.is_over and match.game.seats == 1
