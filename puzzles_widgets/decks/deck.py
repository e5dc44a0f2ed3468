"""The deck: pairs of faces, with the ways to make and use one.

The readers and writers load on first use. Most games need none, and a page would compile them all.
"""

import html
import inspect
import numbers
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from .built_in import BUILT_IN_DECKS, SOURCES, built_in_name
from .cards.pairs import Pair
from .dealing import Dealer, ready
from .faces import DeckFace, DeckPair, pairs_from
from .formulas import check_first_formulas, first_faults, skipped
from .problems import DeckError, Problem, counted
from .reading import Columns, Options, Reading

_PAIRS_SHOWN = 10


class Deck:
    """Pairs of faces, from a dict, a list of pairs or a list of faces that match themselves.

    A face is text, which may hold LaTeX maths, a number, or the `Path` of a photo or a sound.

    Maths that cannot be drawn raises `DeckError` if it is among the first 64 faces that hold any.
    Further on, and anywhere in a deck read from a file or from text, it costs only its own pair.
    """

    def __init__(self, source: Mapping[Any, Any] | Iterable[Any], *, name: str = "My deck") -> None:
        self._pairs = pairs_from(source)
        self._problems: Sequence[Problem] = ()
        self._notes: Sequence[Problem] = ()
        self.name = name
        if not isinstance(source, _AsRead):
            check_first_formulas(self._pairs)

    @classmethod
    def of(cls, source: "Deck | str | os.PathLike[str] | Iterable[Any]") -> "Deck":
        """A deck from a deck, a path, or anything that `Deck` takes."""
        if isinstance(source, Deck):
            return source
        if isinstance(source, str) and built_in_name(source) and not os.path.exists(source):
            return cls.built_in(source)
        return cls.load(source) if isinstance(source, str | os.PathLike) else cls(source)

    @classmethod
    def built_in(cls, name: str) -> "Deck":
        """One of `BUILT_IN_DECKS`."""
        if known := built_in_name(str(name)):
            return cls(SOURCES[known], name=known)
        raise DeckError(f"The built-in decks are {', '.join(BUILT_IN_DECKS)}; not {name!r}.")

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        encoding: str | None = None,
        separator: str | None = None,
        card_separator: str | None = None,
        columns: Columns | None = None,
        header: bool | None = None,
        sheet: str | int | None = None,
        labels: bool = False,
    ) -> "Deck":
        """Read a list, or a folder or zip of photos or sounds.

        A list is CSV, TSV or other text, an .xlsx workbook, a Quizlet or Anki export, an .apkg,
        JSON, Markdown or KVTML. It may name pictures and sounds that lie in its folder or zip.

        The options settle what cannot be inferred. `separator` stands between a card's sides and
        `card_separator` between cards. `columns` are the front's and the back's, each a number
        from 1, a letter or a heading; one alone gives faces that match themselves. `header` says
        whether the table's first row holds headings. `sheet` is a name or a number from 1. With
        `labels`, a photo or a sound matches its file's name and not itself.
        """
        from .readers.files import read_path

        options = Options(encoding, separator, card_separator, columns, header, sheet, labels)
        return cls._from(read_path(Path(path), options))

    @classmethod
    def parse(
        cls,
        text: str,
        *,
        separator: str | None = None,
        card_separator: str | None = None,
        columns: Columns | None = None,
        header: bool | None = None,
    ) -> "Deck":
        """Read pasted text, which is never taken for a path. The options are those of `load`."""
        from .readers.files import read_pasted

        options = Options(None, separator, card_separator, columns, header)
        return cls._from(read_pasted(text, options))

    @classmethod
    def from_files(
        cls,
        files: Mapping[str, bytes],
        *,
        encoding: str | None = None,
        separator: str | None = None,
        card_separator: str | None = None,
        columns: Columns | None = None,
        header: bool | None = None,
        sheet: str | int | None = None,
        labels: bool = False,
    ) -> "Deck":
        """Read uploads, as contents by name. Nothing on the disk is opened.

        They are anything that `load` reads: a list with the files it names, or photos or sounds.
        """
        from .readers.files import read_uploads

        options = Options(encoding, separator, card_separator, columns, header, sheet, labels)
        return cls._from(read_uploads(files, options))

    @classmethod
    def _from(cls, reading: Reading) -> "Deck":
        deck = cls(_AsRead(reading.pairs), name=reading.name)
        faults = first_faults(deck._pairs)
        drawable = tuple(pair for pair in deck._pairs if faults.keys().isdisjoint(pair))
        if not drawable:
            raise DeckError(next(iter(faults.values())))
        left_out = skipped(faults, len(deck) - len(drawable))
        deck._pairs, deck._notes = drawable, reading.notes
        deck._warn([*reading.warnings, *left_out])
        return deck

    def _warn(self, problems: Sequence[Problem]) -> None:
        self._problems = [*self._problems, *problems]
        for problem in problems:
            warnings.warn(str(problem), stacklevel=_level_of_the_user())

    @property
    def pairs(self) -> tuple[DeckPair, ...]:
        """Each (front, back), as read. A face is a `str`, or a picture or a sound with a `name`."""
        return self._pairs

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was guessed or left out in reading the deck, and deserves a look."""
        return tuple(map(str, self._problems))

    @property
    def most_pairs(self) -> int:
        """The most pairs that `deal` is sure to manage. It manages every smaller count too."""
        return len(self._dealer.largest)

    def deal(self, count: int, rng: Random | None = None) -> tuple[Pair, ...]:
        """A fresh sample, ready for `MemoryGame(pairs=count, faces=...)`."""
        if isinstance(count, bool) or not isinstance(count, numbers.Integral) or count < 1:
            raise DeckError(
                f"The number of pairs must be a whole number from 1 to {self.most_pairs} "
                f"for this deck, not {count!r}."
            )
        return self._dealt(int(count), rng or Random())

    def _dealt(self, count: int, rng: Random) -> tuple[Pair, ...]:
        chosen = self._dealer.choose(count, rng)
        self._warn(self._dealer.news())
        return ready(chosen)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a .csv that `load` reads back, with any pictures and sounds beside it.

        A path that ends in .html gets a sheet of cards to print and cut out. Without `force`, each
        replaces only a file of its own kind.
        """
        from .writing.files import write_csv
        from .writing.printing import CARD_SHEET, card_sheet

        suffix = Path(path).suffix.lower()
        if suffix in (".html", ".htm"):
            CARD_SHEET.write(path, card_sheet(self._pairs, str(self.name)).encode(), force=force)
        elif suffix in (".csv", ".txt", ""):
            write_csv(self._pairs, path, force=force)
        else:
            raise DeckError(f"A deck is saved as .csv, or as .html to print; not as {suffix}.")

    @cached_property
    def _dealer(self) -> Dealer:
        return Dealer(self._pairs)

    def __len__(self) -> int:
        return len(self._pairs)

    def __iter__(self) -> Iterator[DeckPair]:
        return iter(self._pairs)

    def __repr__(self) -> str:
        return f"<Deck {self.name!r} of {counted(len(self))}>"

    def _repr_html_(self) -> str:
        rows = ["".join(map(_html_cell, pair)) for pair in self._pairs[:_PAIRS_SHOWN]]
        if len(self) > _PAIRS_SHOWN:
            rows.append(f'<td colspan="2">and {len(self) - _PAIRS_SHOWN:,} more</td>')
        caption = f"{html.escape(str(self.name))}: {counted(len(self))}"
        caption = f'<caption style="white-space: nowrap">{caption}</caption>'
        return f"<table>{caption}{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def deck_as_read(pairs: Iterable[DeckPair], name: str) -> Deck:
    """A deck of pairs that have been read before. Bad maths is passed over when it is dealt."""
    return Deck(_AsRead(pairs), name=name)


def problems_of(outcome: Deck | Exception) -> Sequence[Problem]:
    """A deck's warnings and notes, or an error, not yet put into words."""
    if isinstance(outcome, Deck):
        return [*outcome._problems, *outcome._notes]
    return [Problem(*outcome.args) if isinstance(outcome, DeckError) else Problem(str(outcome))]


def _level_of_the_user() -> int:
    """The `stacklevel` that points our caller's warning at the first line outside the package."""
    package = __name__.partition(".")[0]
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == package:
        frame, level = frame.f_back, level + 1
    return level


def _html_cell(face: DeckFace) -> str:
    text = html.escape(face if isinstance(face, str) else f"[{face.name}]")
    # MathJax leaves <code> alone, and would otherwise typeset "$5 plus $3".
    text = f"<code>{text}</code>" if "$" in text or "\\" in text else text
    return f'<td dir="auto" style="text-align: start; white-space: pre-line">{text}</td>'


class _AsRead(list[object]):
    """Pairs from a reader, where a bad formula is no mistake of the program's."""
