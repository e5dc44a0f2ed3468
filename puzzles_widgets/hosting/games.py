"""The table of games, which links, the choice of games, the server and the command line all read.

No other file here names a game. A teacher's own get plain rows, in cli/own_games.py.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import count
from typing import Any

import puzzles_widgets as pw
from puzzles_widgets.decks.built_in import BUILT_IN_DECKS
from puzzles_widgets.decks.cards.pairs import are_among
from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.names import shown_deck_name
from puzzles_widgets.dots_and_boxes import Board
from puzzles_widgets.dots_and_boxes.board import STARTS, starting_board
from puzzles_widgets.dots_and_boxes.puzzles import puzzles
from puzzles_widgets.drawing import Scene
from puzzles_widgets.language import ngettext, numeral, translatable
from puzzles_widgets.memory import summarise
from puzzles_widgets.memory.game import MISS_SECONDS
from puzzles_widgets.memory.preferences import is_preference
from puzzles_widgets.memory.summary import misses_in
from puzzles_widgets.memory.voicing import check_is_heard, checked_read_aloud

from .served_game import ServedGame

_built_in_deck = cache(Deck.built_in)


@dataclass(frozen=True)
class _GameWithDecks(ServedGame):
    """Memory's row. The first of the teacher's `decks` is the default."""

    decks: Mapping[str, Deck] = field(default_factory=dict)
    more_decks: Mapping[str, Deck] = field(default_factory=dict)

    def with_decks(self, decks: Mapping[str, Deck]) -> ServedGame:
        names = decks or ("Times tables", "Capital cities")
        return replace(self, decks=decks, shortcuts={name: {"deck": name} for name in names})

    def with_more_decks(self, decks: Mapping[str, Deck]) -> ServedGame:
        return replace(self, more_decks=decks)

    def choices(self) -> dict[str, Sequence[str]]:
        decks = [*dict.fromkeys([*self.decks, *self.more_decks, *BUILT_IN_DECKS])]
        return super().choices() | {"deck": decks, "spoken_only": ["front", "back"]}

    def completed(self, options: dict[str, Any]) -> dict[str, Any]:
        if self.decks:
            options = {"deck": next(iter(self.decks))} | options
        name, pairs = options.get("deck"), options.get("pairs")
        if name and pairs and pairs > (most := self._deck(name).most_pairs):
            raise ValueError(f"pairs must be at most {most} with the deck {name}, not {pairs}.")
        languages = _languages(options.get("read_aloud", ""))
        if side := options.get("spoken_only"):
            deck = name and self._deck(name)
            check_is_heard({"deck": deck, "read_aloud": languages, "spoken_only": side})
        return super().completed(options)

    def open(self, match: pw.Match | None, **options: Any) -> "pw.GameWidget":
        name = options.pop("deck", BUILT_IN_DECKS[0])
        deck = None if name == BUILT_IN_DECKS[0] and name not in self.decks else self._deck(name)
        options["read_aloud"] = _languages(options.get("read_aloud", ""))
        return super().open(match, deck=deck, other_decks=self.decks.values(), **options)

    def deck_name(self, settings: Mapping[str, Any]) -> str:
        deck = settings.get("deck")  # A plain GameWidget has no such setting.
        return BUILT_IN_DECKS[0] if deck is None else str(deck.name)

    def unserved_deck(self, settings: Mapping[str, Any]) -> Deck | None:
        deck: Deck | None = settings["deck"]
        if deck is None or deck.name not in self.choices()["deck"]:
            return deck
        served = self._deck(deck.name)
        is_built_in = deck.name in BUILT_IN_DECKS  # The dialog makes its own copy of one.
        return None if served is deck or (is_built_in and served.pairs == deck.pairs) else deck

    def carry_over(self, widget: Any, lessons: Sequence[Mapping[str, str]]) -> None:
        """A size that a small deck forced on a lesson was not her choice."""
        sized = (each for each in lessons if "pairs" in each)
        sizes = ((int(each["pairs"]), each.get("deck", "")) for each in sized)
        chosen = (
            n for n, deck in sizes if deck not in self.decks or n < self.decks[deck].most_pairs
        )
        widget._pairs_asked_for = next(chosen, pw.MemoryGame().pairs)

    def summary(self, match: Any, deck_name: str) -> tuple[str, str]:
        _, score = super().summary(match, deck_name)
        if match.game.seats == 1:
            pairs = match.game.pairs
            found = ngettext(
                "{found} of {count} pair found", "{found} of {count} pairs found", pairs
            )
            score = found.format(found=numeral(match.scores[0]), count=pairs)
        return shown_deck_name(deck_name), score

    def percentage(self, match: pw.Match) -> float | None:
        if match.game.seats > 1:
            return super().percentage(match)
        summary = summarise(match)
        return min(100, float(100 * summary.par / summary.turns))

    def turns_and_par(self, match: pw.Match) -> tuple[int, float] | None:
        if match.game.seats > 1:
            return None
        summary = summarise(match)
        return summary.turns, float(summary.par)

    def misses(self, match: Any) -> Iterator[tuple[int, Any]]:
        return misses_in(match)

    def deck_of(self, match: Any, likely: Sequence[str]) -> str:
        if not match.game.faces:
            return BUILT_IN_DECKS[0]
        for name in filter(None, [*likely, *self.decks, *BUILT_IN_DECKS, *self.more_decks]):
            try:
                if are_among(match.game.faces, self._deck(name).pairs):
                    return name
            except ValueError:  # It is not served today, so nobody can tell.
                if name in likely:
                    return name
        return "My deck"

    def with_defaults(self, asked: Mapping[str, str]) -> dict[str, str]:
        asked = {"deck": BUILT_IN_DECKS[0], **asked}  # `completed` has named any other default.
        if "pairs" not in asked:
            try:
                most = self._deck(asked["deck"]).most_pairs
                asked["pairs"] = str(min(pw.MemoryGame().pairs, most))
            except ValueError:  # The deck is not served today, so nobody can tell.
                asked["pairs"] = ""
        return super().with_defaults(asked)

    def eased_setting(self, match: Any, asked: Mapping[str, str]) -> str | None:
        flip_back = asked.get("flip_back", MISS_SECONDS)
        if not is_preference("flip_back", match.settings.get("flip_back", flip_back), flip_back):
            return "flip_back"
        side = asked.get("spoken_only")
        is_kept = match.game.spoken_only == side
        return None if is_kept or is_preference("spoken_only", None, side) else "spoken_only"

    def is_full_game(self, match: Any) -> bool:
        is_of_missed_pairs = match.game.pairs != match.settings.get("pairs", match.game.pairs)
        return match.game.pairs > 1 and not is_of_missed_pairs

    @staticmethod
    def pair_scene(pair: Any) -> Scene:
        game = pw.MemoryGame(1, faces=(pair,), columns=2)
        deals = (pw.Match(game, seed=seed, moves=[0, 1]) for seed in count())
        match = next(match for match in deals if match.state.faces == pair)
        return game.draw(match.state.view(0), match.players)

    def _deck(self, name: str) -> Deck:
        """The deck of that name. `Deck.of` and `Deck.load` would take the name for a path."""
        decks = self.decks if name in self.decks else self.more_decks
        return decks[name] if name in decks else _built_in_deck(name)


@dataclass(frozen=True)
class _GameWithPositions(ServedGame):
    """The row of Dots and Boxes. A link's `position` is a list of moves, after "O." or "X." if it
    says who made the first. Its `puzzle` is a number, or "next" for where the browser left off.
    """

    def choices(self) -> dict[str, Sequence[str]]:
        return super().choices() | {"start": STARTS}

    def completed(self, options: dict[str, Any]) -> dict[str, Any]:
        if "puzzle" in options:
            if others := options.keys() - {"puzzle"}:
                raise ValueError(f"puzzle cannot go with {min(others)}.")
            return {"puzzle": str(_puzzle_number(options["puzzle"]) or "next")}
        board = self._board(options)
        if "position" in options:
            if "start" in options or options.get("quick_start"):
                raise ValueError("position cannot go with start or quick_start.")
            first_mark, _ = _split_position(options["position"])
            options = options | _options_for(board, first_mark)
        return super().completed(options)

    def open(self, match: pw.Match | None, **options: Any) -> "pw.GameWidget":
        if "puzzle" in options:
            course = pw.Puzzles(_puzzle_number(options["puzzle"]))
            if match:
                course.resume(match)
            return course
        board = self._board(options)
        first_mark, moves = _split_position(options.pop("position", ""))
        is_new = match is None
        if board.to_move is None:  # There is nothing to play, but a game to review.
            match = match or pw.Match(self._game(options), moves=board.drawn)
        if moves and board.to_move is not None:
            options["position"] = board
        widget = super().open(match, **options)
        if is_new and first_mark not in ("", widget.match.players[0].mark):
            widget.resume(widget.match._with_marks_exchanged())
        return widget

    def options_for(self, match: pw.Match) -> dict[str, Any]:
        return _options_for(match.state, match.players[0].mark)

    def is_position(self, options: Mapping[str, Any]) -> bool:
        return "position" in options

    def is_set_up_as(self, match: pw.Match, asked: Mapping[str, str]) -> bool:
        is_quick = bool(match.settings.get("quick_start"))
        if is_quick != (asked.get("quick_start") == "True"):
            return False
        if is_quick:
            return match.settings.get("start") == asked.get("start")
        began = match.rewind(match.setup).state
        try:
            return bool(began == self._board({**asked, "rows": began.rows, "cols": began.cols}))
        except ValueError:  # Its board is too small.
            return False

    def is_full_game(self, match: Any) -> bool:
        start = match.settings.get("start")
        is_quick = bool(match.settings.get("quick_start"))
        return is_quick or self.is_set_up_as(match, {"start": start} if start else {})

    def _board(self, options: Mapping[str, Any]) -> Board:
        game: Any = self._game(options)
        if "position" in options:
            _, moves = _split_position(options["position"])
            return Board.from_moves(moves, game.rows, game.cols)
        return starting_board(options.get("start"), game.rows, game.cols)


def _options_for(board: Board, first_mark: str) -> dict[str, Any]:
    moves = "".join(filter(str.isalnum, board.to_moves()))  # A link has little room.
    position = ".".join(filter(None, [first_mark, moves]))
    return {"rows": board.rows, "cols": board.cols, "position": position}


def _split_position(text: str) -> tuple[str, str]:
    """The mark that made a position's first move, if it is given, and the moves.

    >>> _split_position("X.a1b1"), _split_position("a1b1")
    (('X', 'a1b1'), ('', 'a1b1'))
    """
    mark, _, moves = text.partition(".")
    return (mark, moves) if mark in ("O", "X") else ("", text)


def _puzzle_number(text: str) -> int | None:
    if text.casefold() == "next":
        return None
    if text not in map(str, range(1, len(puzzles()) + 1)):
        raise ValueError(f"puzzle must be next, or a number from 1 to {len(puzzles())}.")
    return int(text)


def _languages(text: str) -> object:
    """A link's languages: "es,en" for the two sides, "es," for the fronts, or "es" for both."""
    tags = [tag.strip() or None for tag in text.split(",")]
    try:
        return checked_read_aloud(tags if len(tags) > 1 else tags[0])
    except ValueError:
        raise ValueError("read_aloud must be a language for each side, such as es,en.") from None


def _position(game: pw.Game, bots: Sequence[str], *, seed: int, moves: int) -> pw.Match:
    return pw.run_match(game, bots, seed).rewind(moves)


GAMES = [
    _GameWithDecks(
        pw.MemoryGame,
        "Memory",
        delays=["flip_back"],
        texts=["read_aloud"],
        tagline=translatable("Turn up two cards at a time, and find every pair."),
        icon="memory.svg",
        sample=partial(_position, pw.MemoryGame(6), ["expert"], seed=4, moves=11),
    ),
    _GameWithPositions(
        pw.DotsAndBoxesGame,
        "DotsAndBoxes",
        switches=["quick_start"],
        texts=["position", "puzzle"],
        tagline=translatable("Draw lines, close boxes, and beware the chains."),
        icon="dots-and-boxes.svg",
        sample=partial(_position, pw.DotsAndBoxesGame(3, 4), ["easy", "easy"], seed=3, moves=16),
        shortcuts={
            translatable("Solve puzzles"): {"puzzle": "next"},
            translatable("Small and easy"): {"rows": 3, "cols": 3, "opponent": "easy"},
            translatable("Expert"): {"opponent": "expert"},
            translatable("Two players"): {"opponent": "human"},
        },
        variant="{game.rows} × {game.cols}",
        usual_level="medium",
    ),
]


def load_widgets() -> None:
    """Import all that the table can open, ahead of need."""
    for name in ("Puzzles", *(game.widget for game in GAMES)):
        getattr(pw, name)


def row_for(rules: type[pw.Game]) -> ServedGame:
    """A game's row, or a plain one for a game that is not in the table."""
    return next((game for game in GAMES if game.rules is rules), None) or ServedGame(rules)


def games_by_name(decks: Mapping[str, Deck]) -> dict[str, ServedGame]:
    """The table with a teacher's decks, by the names used in links and in `--game`."""
    return {game.rules.name: game.with_decks(decks) for game in GAMES}
