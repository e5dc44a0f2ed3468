"""The Memory widget."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, Literal

import ipywidgets

from ..drawing import Scene
from ..engine import Match, Pause, SaveError, check_seconds
from ..ui import Action, Choice, GameWidget
from ._cards.pairs import Figure, Pair, spoken
from ._deck_field import DeckField
from ._game import MISS_SECONDS, MemoryGame
from ._summary import Summary, summarise
from .decks import Deck

_USUAL_PAIRS = 8
_LONGEST_MISS = 3600


class Memory(GameWidget):
    """Memory, alone or against an `opponent`: a level, a bot function or `HUMAN`.

    `deck` is a Deck, a dict, a list of pairs or of single faces, or a path; `other_decks` are on
    offer in the New Game dialog. `pairs` defaults to 8, or to all of a smaller deck. A miss stays
    up for `flip_back` seconds or, with "click", until the next click. `match` is a game to go on
    with. `names` are the people's, the player's first.
    """

    def __init__(
        self,
        pairs: int | None = None,
        flip_back: float | Literal["click"] = MISS_SECONDS,
        seed: int | None = None,
        *,
        deck: Any = None,
        opponent: Any = None,
        opponent_starts: bool = False,
        other_decks: Iterable[Any] = (),
        match: Match | None = None,
        names: Sequence[str] | None = None,
    ) -> None:
        deck = None if deck is None else Deck.of(deck)
        decks = [Deck.of(other) for other in other_decks]
        settings = {
            "deck": deck,
            "flip_back": _checked_flip_back(flip_back),
            "opponent": opponent,
            "opponent_starts": opponent_starts,
            "only": (),
        }
        game = MemoryGame(_at_most(_USUAL_PAIRS, deck) if pairs is None else pairs)
        super().__init__(game, match=match, seed=seed, settings=settings, names=names)
        self._decks = decks
        self._deck_field: DeckField | None = None

    def new_game(self, *, seed: int | None = None, **changes: Any) -> None:
        if changes.get("deck") is not None:
            changes["deck"] = Deck.of(changes["deck"])
            changes.setdefault("pairs", _at_most(self.settings["pairs"], changes["deck"]))
        if "flip_back" in changes:
            changes["flip_back"] = _checked_flip_back(changes["flip_back"])
        if changes.keys() & {"deck", "pairs"}:
            changes.setdefault("only", ())
        self._remember_deck()
        super().new_game(seed=seed, **changes)

    @property
    def summary(self) -> Summary:
        """The turns, par and missed pairs of a solo game."""
        return summarise(self.match)

    def replay_missed(self) -> None:
        """Start a game of just the pairs that were missed in this one."""
        if not (missed := self.summary.missed):
            raise RuntimeError("No pair has been missed in this game.")
        self.new_game(only=missed)

    def actions(self) -> list[Action]:
        def has_missed(match: Match) -> bool:
            return _is_finished_solo(match) and bool(summarise(match).missed)

        return [
            *super().actions(),
            Action("Replay Missed Pairs", self.replay_missed, shown=has_missed),
            Action(
                "Whole Deck",
                lambda: self.new_game(only=()),
                shown=lambda _: bool(self.settings["only"]),
            ),
        ]

    def fields(self) -> dict[str, ipywidgets.Widget]:
        self._remember_deck()
        fields, flip_back = super().fields(), self.settings["flip_back"]
        waits = sorted({MISS_SECONDS, 3.0, flip_back} - {"click"})
        choices = {f"{wait:g} second{'s' * (wait != 1)}": wait for wait in waits}
        self._deck_field = DeckField(
            self._decks, self.settings["deck"], fields["pairs"], last=self._deck_field
        )
        return {
            "pairs": fields["pairs"],
            "deck": self._deck_field,
            **fields,
            "flip_back": Choice("Show a miss", {**choices, "Until a click": "click"}, flip_back),
        }

    def overlay(
        self, match: Match, scene: Scene, should_stop: Callable[[], bool]
    ) -> list[Scene] | None:
        if not _is_finished_solo(match):
            return None
        return [replace(scene, caption=_verdict(summarise(match)))]

    def pace(self, pauses: Sequence[Pause]) -> Sequence[Pause]:
        """A miss is the one pause that shows its move as made."""
        flip_back = self.settings["flip_back"]
        seconds = None if flip_back == "click" else flip_back
        return [
            replace(pause, seconds=seconds) if pause.is_after_move else pause for pause in pauses
        ]

    def arrange(self, settings: Mapping[str, Any], seed: int) -> Match:
        game = MemoryGame(settings["pairs"], 1 if settings["opponent"] is None else 2)
        deck, count = settings["deck"], game.pairs
        if settings["only"]:
            deck = Deck(settings["only"])
            count = deck.most_pairs
        if deck is not None:
            game = MemoryGame(count, game.seats, faces=deck.deal(count, Random(f"{seed}/deck")))
        return Match(game, seed=seed)

    def recall(self, match: Match) -> dict[str, Any]:
        faces = getattr(match.game, "faces", ())
        decks = [deck for deck in (self.settings["deck"], *self._decks) if deck is not None]
        source = next((deck for deck in decks if _names(faces) <= _names(deck.pairs)), None)
        deck = (source or Deck(faces, name="Saved game")) if faces else None
        settings = {**super().recall(match), "deck": deck, "only": ()}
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

    def _remember_deck(self) -> None:
        deck = self.settings["deck"]
        if deck is not None:
            self._decks = [deck, *(other for other in self._decks if other is not deck)]


def _names(pairs: Iterable[tuple[Any, Any]]) -> set[tuple[str, str]]:
    """A photo keeps only its name when it is dealt."""
    return {(spoken(front), spoken(back)) for front, back in pairs}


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


def _verdict(summary: Summary) -> str:
    gap = round(summary.turns - float(summary.par), 1)
    standing = f"{abs(gap):g} {'over' if gap > 0 else 'under'} par" if gap else "Exactly par"
    text = f"{standing}: perfect memory averages {float(summary.par):.1f} turns."
    if summary.missed:
        text += f"\nMissed after seeing both cards: {'; '.join(map(_named, summary.missed))}."
    return text


def _named(pair: Pair) -> str:
    # The isolates keep right-to-left words from reordering their neighbours.
    return " – ".join(f"\u2068{name}\u2069" for name in dict.fromkeys(map(spoken, pair)))
