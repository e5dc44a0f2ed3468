"""The Memory widget."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any, Literal

import ipywidgets

from puzzles_widgets.decks.cards.pairs import Figure, Pair, are_among
from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.names import SAVED_GAME
from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import Match, Pause, SaveError, check_seconds
from puzzles_widgets.language import gettext
from puzzles_widgets.language.writing import folded
from puzzles_widgets.memory.game import (
    MISS_SECONDS,
    MemoryGame,
    dealt_pairs,
    has_only_missed_pairs,
    usual_pairs,
)
from puzzles_widgets.memory.preferences import is_preference
from puzzles_widgets.memory.summary import Summary, in_seconds, summarise, with_summary
from puzzles_widgets.memory.voicing import (
    Side,
    check_is_heard,
    checked_read_aloud,
    checked_spoken_only,
)
from puzzles_widgets.ui import Action, Choice, GameWidget

from .controls import tick_box, watch
from .deck_field import Brought, DeckField, pairs_within
from .read_aloud import ReadAloud

_LONGEST_MISS = 3600
_VOICING = ("read_aloud", "spoken_only")
_SWITCHES = ("face_up", "numbers")


class Memory(GameWidget):
    """The widget that plays Memory, for one to four players.

    - `pairs`: 1 to 32. By default 8, or all of a smaller deck. Face up, it is the size of a round:
      by default 12, or 8 for pictures with words, or 6 for long texts.
    - `flip_back`: the seconds that a miss stays up, by default 1 and at most 3,600. With "click",
      it stays until the next click.
    - `seed`: a whole number that fixes the deals and the bots' random choices.
    - `deck`: a Deck, or anything that `Deck.of` takes. By default, the built-in pictures.
    - `opponent`: "easy", "medium", "hard", "expert", "adaptive" for the level that follows the
      player, a bot or "human". With None, you play alone.
    - `opponent_starts`: whether the opponent moves first. With more opponents, 2 or 3 picks the
      second or the third after the player.
    - `players`: in place of `opponent`, one to four of those in order of play, as in
      `["human", "human", "easy"]`.
    - `other_decks`: more decks for the New Game dialog.
    - `match`: a Match to go on with, such as a saved game. It brings its players and settings,
      except for a setting that you give as well.
    - `names`: the people's names, the player's first.
    - `read_aloud`: the languages in which the browser says the fronts and the backs, such as
      `("pt-BR", "en")` or "pt-BR,en". None leaves a side silent, and one tag alone serves both.
    - `spoken_only`: "front" or "back", the side whose text is neither shown nor told to a screen
      reader. It needs a language, or recordings of its words.
    - `language`: a tag such as "es", for the menus and messages.
    - `face_up`: whether every card shows. The game then goes through the whole deck, of up to 1,000
      pairs, and its score is the percentage of words that were right at the first try.
    - `numbers`: whether each card shows its number, for a class to call out.

    A card that is spoken only still shows its picture.

    A face with a formula is never read aloud, and is always shown. A text that is both a front and
    a back counts as a front. A recording is played in place of a voice. If the browser has no
    voice for a language, a note says so, and spoken-only cards show their words. A voice on the
    device comes first. Otherwise the browser may use an online one, which sends the words of each
    turned card to its maker.

    A card's sound plays when it is turned, and again if it is clicked or gets Enter while face up.
    It waits until the last sound ends, or has had two seconds. Escape or a new game stops it.
    Nothing plays at a reload, when a game is opened, or in a hidden tab.

    It is a `GameWidget`, whose members it has. There is no Undo.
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
        face_up: bool | None = None,
        numbers: bool | None = None,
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
            "only": (),  # the pairs to deal in place of the deck's, for Replay Missed Pairs
            "read_aloud": checked_read_aloud(read_aloud),
            "spoken_only": checked_spoken_only(spoken_only),
            "face_up": _checked_switch("face_up", face_up),
            "numbers": _checked_switch("numbers", numbers),
        }
        check_is_heard(settings)
        usual = usual_pairs(deck, face_up=bool(face_up))
        game = MemoryGame(pairs_within(usual, deck) if pairs is None else pairs)
        self._pairs_asked_for = usual if pairs is None else game.pairs
        if isinstance(match, Match) and isinstance(match.game, MemoryGame):
            # The settings that are given outrank the match's own.
            given = {name: settings[name] for name in _VOICING if settings[name]}
            if not match.game.faces:
                given = {}
            if numbers is not None:
                given["numbers"] = numbers
            if given:
                match = match.with_game(replace(match.game, **given))
            if flip_back is not None:
                match = match.with_settings(flip_back=settings["flip_back"])
        super().__init__(
            game, players, match=match, seed=seed, settings=settings, names=names, language=language
        )
        self._other_decks = decks
        self._deck_field: DeckField | None = None
        self._brought = Brought()

    def new_game(self, *, seed: int | None = None, **changes: Any) -> None:
        """Start a new game, with changes to `pairs`, `deck`, `flip_back`, `read_aloud` and so on.

        Settings last from game to game. A small deck lowers `pairs` only while it is in use.
        """
        for name in changes.keys() & _SWITCHES:
            changes[name] = _checked_switch(name, changes[name])
        wanted = changes.get("pairs", self._pairs_wanted)
        field = self._deck_field
        if field and field.has_lowered_pairs_to(wanted):
            wanted = field.pairs_wanted
        if "deck" in changes:
            changes["deck"] = None if changes["deck"] is None else Deck.of(changes["deck"])
        chosen = {**self.settings, **changes}
        is_turned_over = chosen["face_up"] != self.settings["face_up"]
        if "pairs" not in changes and is_turned_over:
            wanted = usual_pairs(chosen["deck"], face_up=bool(chosen["face_up"]))
        if "deck" in changes or is_turned_over:
            changes.setdefault("pairs", pairs_within(wanted, chosen["deck"]))
        if "flip_back" in changes:
            changes["flip_back"] = _checked_flip_back(changes["flip_back"])
        if changes.keys() & {"deck", "pairs"}:
            changes.setdefault("only", ())
        if "read_aloud" in changes:
            changes["read_aloud"] = checked_read_aloud(changes["read_aloud"])
        if "spoken_only" in changes:
            changes["spoken_only"] = checked_spoken_only(changes["spoken_only"])
            check_is_heard({**self.settings, **changes})
        was_brought = field and field.holds(changes.get("deck"))
        self._remember_deck()
        super().new_game(seed=seed, **changes)
        self._pairs_asked_for = wanted
        if was_brought:
            self._brought.finish()

    def close(self) -> None:
        self._brought = Brought()  # A server keeps an upload for as long as anything refers to it.
        super().close()

    @property
    def summary(self) -> Summary:
        """The turns, par or score, misses and time of a solo game. Others raise ValueError."""
        seconds = self.seconds_played if self.match.is_over else None
        return replace(summarise(self.match), seconds=seconds)

    def replay_missed(self) -> None:
        """Start a game of just the pairs missed in this one. With none, raise RuntimeError."""
        missed = self.summary.missed
        if not missed:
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
            Action(
                gettext("Replay Missed Pairs"), self.replay_missed, shown=has_missed, icon="missed"
            ),
            Action(
                gettext("Whole Deck"),
                lambda: self.new_game(only=()),
                shown=lambda _: bool(self.settings["only"]),
                icon="deck",
            ),
        ]

    def fields(self) -> dict[str, ipywidgets.Widget]:
        self._remember_deck()
        fields = super().fields()
        settings = self.settings
        self._deck_field = DeckField(
            self._other_decks,
            settings["deck"],
            fields["pairs"],
            self._pairs_wanted,
            self._brought,
        )
        read_aloud = ReadAloud(self._deck_field, settings["read_aloud"], settings["spoken_only"])
        return {
            "pairs": fields["pairs"],
            "deck": self._deck_field,
            "face_up": _face_up_field(self._deck_field, fields["pairs"], bool(settings["face_up"])),
            "read_aloud": read_aloud,
            "spoken_only": read_aloud.spoken_only,
            **fields,
            "flip_back": _flip_back_field(settings["flip_back"]),
            "numbers": tick_box(gettext("Numbers on the cards"), bool(settings["numbers"])),
        }

    def overlay(
        self, match: Match, scene: Scene, should_stop: Callable[[], bool]
    ) -> list[Scene] | None:
        if not _is_finished_solo(match):
            return None
        summary = replace(summarise(match), seconds=self.seconds_played)
        return [with_summary(scene, summary, match)]

    def pace(self, pauses: Sequence[Pause]) -> Sequence[Pause]:
        # A miss is the one pause that shows its move as made.
        flip_back = self.settings["flip_back"]
        seconds = None if flip_back == "click" else flip_back
        return [replace(pause, seconds=seconds) if pause.shows_move else pause for pause in pauses]

    def arrange(self, settings: Mapping[str, Any], seed: int) -> Match:
        switches: dict[str, Any] = {name: bool(settings[name]) for name in _SWITCHES}
        game = MemoryGame(settings["pairs"], len(settings["players"]), **switches)
        deck = settings["deck"]
        count = game.pairs
        if settings["only"]:
            deck = Deck(settings["only"])
            count = deck.most_pairs
        if deck is None:
            return Match(game, seed=seed)
        if game.face_up:
            faces = deck.deal_all()
            count = min(game.pairs, len(faces))
            game = replace(game, is_replay=bool(settings["only"]))
        else:
            faces = deck.deal(count, Random(f"{seed}/deck"))
        voicing = {name: settings[name] for name in _VOICING}
        return Match(replace(game, pairs=count, faces=faces, **voicing), seed=seed)

    def recall(self, match: Match) -> dict[str, Any]:
        faces = dealt_pairs(match.game)
        source = self._deck_with(faces)
        settings = {**super().recall(match), "deck": None, "only": ()}
        settings |= {name: getattr(match.game, name) or None for name in _SWITCHES}
        if faces:  # The figures have no deck and nothing to say, and leave the voices as they are.
            settings["deck"] = source or Deck(faces, name=SAVED_GAME)
            settings |= {name: getattr(match.game, name) for name in _VOICING}
        if "flip_back" in match.settings:
            try:
                settings["flip_back"] = _checked_flip_back(match.settings["flip_back"])
            except (TypeError, ValueError) as error:
                raise SaveError(f"The saved game is damaged: {error}") from error
        pairs = match.settings.get("pairs")
        has_whole_deck = bool(source) or all(isinstance(front, Figure) for front, _ in faces)
        if has_whole_deck and type(pairs) is int and has_only_missed_pairs(match):
            settings |= {"deck": source, "pairs": pairs_within(pairs, source), "only": faces}
        return settings

    def is_preference(self, name: str, chosen: Any, as_set: Any) -> bool:
        return is_preference(name, chosen, as_set)

    @property
    def _pairs_wanted(self) -> int:
        """How many pairs there would be, if the deck were big enough."""
        pairs: int = self.settings["pairs"]
        was_lowered = pairs == pairs_within(self._pairs_asked_for, self.settings["deck"])
        return self._pairs_asked_for if was_lowered else pairs

    def _deck_with(self, pairs: Sequence[Pair]) -> Deck | None:
        """The first of this widget's decks that holds all these pairs."""
        for deck in (self.settings["deck"], *self._other_decks):
            if deck is not None and are_among(pairs, deck.pairs):
                return deck
        return None

    def _remember_deck(self) -> None:
        """Put the deck in play first among those that the dialog offers."""
        deck = self.settings["deck"]
        if deck is not None:
            self._other_decks = [deck, *(other for other in self._other_decks if other is not deck)]


def _face_up_field(
    decks: DeckField, pairs: ipywidgets.BoundedIntText, is_ticked: bool
) -> ipywidgets.Checkbox:
    """The tick box for `face_up`. It brings the number of pairs that is usual that way up."""
    box = tick_box(gettext("Face up: match the whole deck, in rounds"), is_ticked)

    def suggest_pairs() -> None:
        deck = None
        with suppress(ValueError):  # Her deck cannot be read yet.
            deck = decks.value
        usual = usual_pairs(deck, face_up=box.value)
        decks.pairs_wanted = usual
        pairs.value = usual

    watch([box], suggest_pairs)
    return box


def _checked_switch(name: str, value: object) -> bool | None:
    """True, or None for off, so that a saved game has no word of it."""
    if not isinstance(value, bool | None):
        raise TypeError(f"{name} must be True or False, not {value!r}.")
    return value or None


def _flip_back_field(flip_back: Any) -> Choice:
    waits = sorted({MISS_SECONDS, 3.0, flip_back} - {"click"})
    choices = {in_seconds(wait): wait for wait in waits}
    choices[gettext("Until a click")] = "click"
    return Choice(gettext("Show a miss"), choices, flip_back)


def _checked_flip_back(value: object) -> float | str:
    if not isinstance(value, str):
        return check_seconds("flip_back", value, most=_LONGEST_MISS)
    if folded(value) != "click":
        raise ValueError(f'flip_back must be a number of seconds or "click", not {value!r}.')
    return "click"


def _is_finished_solo(match: Match) -> bool:
    return match.is_over and match.game.seats == 1
