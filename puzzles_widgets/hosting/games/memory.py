"""Memory's entry in the table of games: the decks that its links name, and its marks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import count
from typing import Any

import puzzles_widgets as pw
from puzzles_widgets.decks.built_in import BUILT_IN_DECKS
from puzzles_widgets.decks.cards.pairs import are_among, check_fits_face_up
from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.names import shown_deck_name
from puzzles_widgets.drawing import Scene
from puzzles_widgets.hosting.served_game import FirstTry, ServedGame, players_seat, sample_match
from puzzles_widgets.language import gettext, ngettext, numeral, translatable
from puzzles_widgets.memory import summarise
from puzzles_widgets.memory.face_up.telling import progress
from puzzles_widgets.memory.game import MISS_SECONDS, usual_pairs
from puzzles_widgets.memory.preferences import is_preference
from puzzles_widgets.memory.summary import marks_in, misses_in, score_of
from puzzles_widgets.memory.voicing import check_is_heard, checked_read_aloud

_DEFAULT_DECK = BUILT_IN_DECKS[0]
"""The name of the built-in pictures, for which a widget's `deck` is None."""

_built_in_deck = cache(Deck.built_in)


@dataclass(frozen=True)
class _ServedMemory(ServedGame):
    """Memory as a host offers it, with a teacher's decks."""

    decks: Mapping[str, Deck] = field(default_factory=dict)
    """The teacher's decks, by name. The first is the default."""
    more_decks: Mapping[str, Deck] = field(default_factory=dict)
    """Decks that a link may name, but that are not on offer."""

    def with_decks(self, decks: Mapping[str, Deck]) -> ServedGame:
        names = list(decks) or ["Times tables", "Capital cities"]
        return replace(self, decks=decks, shortcuts={name: {"deck": name} for name in names})

    def with_more_decks(self, decks: Mapping[str, Deck]) -> ServedGame:
        return replace(self, more_decks=decks)

    def choices(self) -> dict[str, Sequence[str]]:
        decks = [*dict.fromkeys([*self.decks, *self.more_decks, *BUILT_IN_DECKS])]
        return super().choices() | {"deck": decks, "spoken_only": ["front", "back"]}

    def completed(self, options: dict[str, Any]) -> dict[str, Any]:
        if self.decks:
            options = {"deck": next(iter(self.decks))} | options
        name = options.get("deck")
        pairs = options.get("pairs")
        if name and pairs:
            most = self._deck(name).most_pairs
            if pairs > most:
                raise ValueError(f"pairs must be at most {most} with the deck {name}, not {pairs}.")
        if name and options.get("face_up"):
            check_fits_face_up(len(self._deck(name)))
        languages = _languages(options.get("read_aloud", ""))
        if side := options.get("spoken_only"):
            deck = self._deck(name) if name else None
            check_is_heard({"deck": deck, "read_aloud": languages, "spoken_only": side})
        return super().completed(options)

    def open(self, match: pw.Match | None, **options: Any) -> "pw.GameWidget":
        name = options.pop("deck", _DEFAULT_DECK)
        is_default = name == _DEFAULT_DECK and name not in self.decks
        deck = None if is_default else self._deck(name)
        options["read_aloud"] = _languages(options.get("read_aloud", ""))
        return super().open(match, deck=deck, other_decks=self.decks.values(), **options)

    def deck_name(self, settings: Mapping[str, Any]) -> str:
        deck = settings.get("deck")  # A plain GameWidget has no such setting.
        return _DEFAULT_DECK if deck is None else str(deck.name)

    def unserved_deck(self, settings: Mapping[str, Any]) -> Deck | None:
        deck: Deck | None = settings["deck"]
        if deck is None or deck.name not in self.choices()["deck"]:
            return deck
        served = self._deck(deck.name)
        if served is deck:
            return None
        # The dialog makes its own copy of a built-in deck.
        is_copy = deck.name in BUILT_IN_DECKS and served.pairs == deck.pairs
        return None if is_copy else deck

    def prefill_form(self, widget: Any, lessons: Sequence[Mapping[str, str]]) -> None:
        widget.prefer_pairs(self._pairs_last_chosen(lessons))

    def carry_work_over(self, widget: Any, earlier: Any) -> object:
        if earlier:
            widget._brought = earlier.copy()  # The earlier form may still be open, in another tab.
        return widget._brought

    def summary(self, match: Any, deck_name: str) -> tuple[str, str]:
        _, score = super().summary(match, deck_name)
        if match.game.seats == 1 and match.game.face_up:
            points = gettext("{name}: {score}")
            points = points.format(name=gettext("Score"), score=numeral(match.scores[0]))
            score = f"{progress(match.state.view(0))} · {points}"
        elif match.game.seats == 1:
            pairs = match.game.pairs
            found = ngettext(
                "{found} of {count} pair found", "{found} of {count} pairs found", pairs
            )
            score = found.format(found=numeral(match.scores[0]), count=pairs)
        return shown_deck_name(deck_name), score

    def percentage(self, match: Any) -> float | None:
        if match.game.face_up:
            return score_of(match, players_seat(match))
        summary = summarise(match) if match.game.seats == 1 else None
        if summary is None or summary.par is None:
            return super().percentage(match)
        return min(100, float(100 * summary.par / summary.turns))

    def first_tries(self, match: pw.Match) -> Iterator[FirstTry]:
        return (FirstTry(seat, *mark) for seat, mark in marks_in(match))

    def has_percentage(self, match: pw.Match) -> bool:
        return True

    def turns_and_par(self, match: pw.Match) -> tuple[int, float] | None:
        if match.game.seats > 1:
            return None
        summary = summarise(match)
        return None if summary.par is None else (summary.turns, float(summary.par))

    def misses(self, match: Any) -> Iterator[tuple[int, Any]]:
        return misses_in(match)

    def deck_of(self, match: Any, likely: Sequence[str]) -> str:
        if not match.game.faces:
            return _DEFAULT_DECK
        names = [*likely, *self.decks, *BUILT_IN_DECKS, *self.more_decks]
        for name in filter(None, names):
            try:
                if are_among(match.game.faces, self._deck(name).pairs):
                    return name
            except ValueError:  # It is not served today, so nobody can tell.
                if name in likely:
                    return name
        return "My deck"

    def with_defaults(self, asked: Mapping[str, str]) -> dict[str, str]:
        asked = {"deck": _DEFAULT_DECK, **asked}  # `completed` has named any other default.
        if "pairs" not in asked:
            try:
                deck = self._deck(asked["deck"])
                usual = usual_pairs(deck, face_up=_is_face_up(asked))
                asked["pairs"] = str(min(usual, deck.most_pairs))
            except ValueError:  # The deck is not served today, so nobody can tell.
                asked["pairs"] = ""
        return super().with_defaults(asked)

    def eased_setting(self, match: Any, asked: Mapping[str, str]) -> str | None:
        flip_back = asked.get("flip_back", MISS_SECONDS)
        chosen = match.settings.get("flip_back", flip_back)
        if not is_preference("flip_back", chosen, flip_back):
            return "flip_back"
        side = asked.get("spoken_only")
        if match.game.spoken_only == side or is_preference("spoken_only", None, side):
            return None
        return "spoken_only"

    def has_rules_of(self, match: Any, asked: Mapping[str, str]) -> bool:
        return bool(match.game.face_up == _is_face_up(asked))

    def has_all_cards(self, match: Any) -> bool:
        return not match.game.is_replay

    def is_full_game(self, match: Any) -> bool:
        is_of_missed_pairs = match.game.pairs != match.settings.get("pairs", match.game.pairs)
        return match.game.pairs > 1 and not is_of_missed_pairs and self.has_all_cards(match)

    @staticmethod
    def pair_scene(pair: Any) -> Scene:
        game = pw.MemoryGame(1, faces=(pair,), columns=2)
        deals = (pw.Match(game, seed=seed, moves=[0, 1]) for seed in count())
        match = next(match for match in deals if match.state.faces == pair)
        return game.draw(match.state.view(0), match.players)

    def _pairs_last_chosen(self, lessons: Sequence[Mapping[str, str]]) -> int:
        """The latest number of pairs that the teacher chose. One that a deck forced is not hers."""
        for lesson in lessons:
            if "pairs" in lesson:
                pairs = int(lesson["pairs"])
                deck = self.decks.get(lesson.get("deck", ""))
                if deck is None or pairs < deck.most_pairs:
                    return pairs
        return pw.MemoryGame().pairs

    def _deck(self, name: str) -> Deck:
        """The deck of that name. `Deck.of` and `Deck.load` would take the name for a path."""
        decks = self.decks if name in self.decks else self.more_decks
        return decks[name] if name in decks else _built_in_deck(name)


def _is_face_up(asked: Mapping[str, str]) -> bool:
    """Whether a link, in the spelling of `Link.query`, asks for a face-up game."""
    return asked.get("face_up") == "True"


def _languages(text: str) -> object:
    """A link's languages: "es,en" for the two sides, "es," for the fronts, or "es" for both."""
    try:
        return checked_read_aloud(text)
    except ValueError:
        raise ValueError("read_aloud must be a language for each side, such as es,en.") from None


MEMORY = _ServedMemory(
    pw.MemoryGame,
    "Memory",
    switches=["face_up", "numbers"],
    delays=["flip_back"],
    texts=["read_aloud"],
    export_options=["names"],
    tagline=translatable("Turn up two cards at a time, and find every pair."),
    icon="memory.svg",
    sample=partial(sample_match, pw.MemoryGame(6), ["expert"], seed=4, moves=11),
)
