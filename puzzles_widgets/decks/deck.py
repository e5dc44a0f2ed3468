"""The deck: pairs of faces, with the ways to make and use one.

The readers and writers load on first use. Most games need none, and a page would compile them all.
"""

import inspect
import numbers
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from .built_in import BUILT_IN_DECKS, SOURCES, built_in_name
from .cards.pairs import Pair, check_fits_face_up
from .dealing import Dealer, ready
from .faces import DeckPair, pairs_from
from .formulas import check_first_formulas
from .problems import DeckError, Problem, counted
from .reading import Columns, Options

if TYPE_CHECKING:
    from .draft import Draft


class Deck:
    r"""A list of pairs, from which each game of Memory deals a fresh sample.

    `source` is a dict, a list of pairs, or a list of faces that match themselves. A face is what a
    card shows: text, which may hold LaTeX maths; a number, which becomes text; the `pathlib.Path`
    of a photo or a sound; a `Figure`, `Picture`, `Sound` or `Voiced`; or a `Face`, which has any of
    words, a picture and a sound. `name` is shown in the New Game dialog. `len(deck)` counts the
    pairs, and iterating gives them. A notebook shows a deck as a table.

    Text is compared in one form: no-break spaces become plain ones, and accented letters are
    composed (NFC).

    Maths between `$…$` or `\(…\)` stands among the words. Between `$$…$$` or `\[…\]`, or in an
    environment such as `align`, it has a line of its own. `$5 plus $3` is not maths, and `\$` is
    always a dollar. Every formula is set in display style, and may use:

    - The symbols of LaTeX and the AMS, fractions, roots, scripts, limits and `\operatorname`.
    - Brackets and marks, such as `\left`, `\Big`, `\abs`, `\ket`, `\vec`, `\underbrace`,
      `\overset`, `\xrightarrow`, `\cancel`, `\boxed` and `\color`.
    - Matrices, `cases`, `align`, and `array` with rules.
    - Fonts such as `\mathbb`, and `\text` in any script.
    - `\newcommand`, `\def` and `\DeclareMathOperator`, each within its own formula.
    - mhchem's notation, as in `\ce{2H2 + O2 -> 2H2O}`, `\ce{SO4^2-(aq)}`, `\ce{^{14}_6C}`,
      `\ce{CuSO4*5H2O}`, `\ce{BaSO4 v}`, `\ce{N#N}` and `\pu{9.8 m//s2}`. `Fe3+` is Fe₃⁺, so write
      `Fe^3+` for the ion. `H2+O2` is refused, as its plus might be a charge.

    `%` is a percent sign, sizes such as `\Large` are ignored, and equations are not numbered.

    Maths that cannot be drawn raises `DeckError` if it is among the first 64 faces that hold any.
    Further on, and anywhere in a deck read from a file or from text, it costs only its own pair.

    A deck holds at most 10,000 pairs, and a face 2,000 characters. Workbooks, photos, maths and
    current Anki packages need the `decks` extra.
    """

    _draft: "Draft | None" = None
    """The list that it was read from, with the rows that were left out."""

    def __init__(self, source: Mapping[Any, Any] | Iterable[Any], *, name: str = "My deck") -> None:
        self._problems: Sequence[Problem] = ()
        self.name = name
        if isinstance(source, _AsRead):
            self._pairs = tuple(source)
        else:
            self._pairs = pairs_from(source)
            check_first_formulas(self._pairs)

    @classmethod
    def of(cls, source: "Deck | str | os.PathLike[str] | Iterable[Any]") -> "Deck":
        """A deck from a deck, a path, a built-in deck's name, or anything that `Deck` takes.

        `Memory(deck=...)` calls this. A file comes before a built-in deck of the same name.
        """
        if isinstance(source, Deck):
            return source
        if isinstance(source, str) and built_in_name(source) and not os.path.exists(source):
            return cls.built_in(source)
        if isinstance(source, str | os.PathLike):
            return cls.load(source)
        return cls(source)

    @classmethod
    def built_in(cls, name: str) -> "Deck":
        """One of `BUILT_IN_DECKS`, by its name or a spelling such as "capital-cities".

        They are Pictures, Times tables, Fractions and percentages, Chemical elements, Derivatives,
        Capital cities and Animals in Spanish.
        """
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

        A list is CSV, TSV or other text, an .xlsx or .ods spreadsheet, a .docx or .odt document, a
        Quizlet or Anki export, an .apkg, JSON, Markdown or KVTML. It may name pictures and sounds
        that lie in its folder or zip.

        The reader works out what it is not told. An odd row, or one that is left out, gives a
        `UserWarning`, whose text stays in `warnings`. A damaged file raises `DeckError`. So does a
        close call, which shows each reading and its option. Each option settles one question:

        - `encoding` is a text file's, such as "cp1251".
        - `separator` stands between a card's sides, such as ";", "tab" or " - ".
        - `card_separator` stands between cards.
        - `columns` are the front's and the back's, each a number from 1, a letter, a heading or one
          of Anki's fields, as in `(2, 3)` or "German,English". "Article+Noun" joins two. One
          alone gives faces that match themselves.
        - `header` says whether the table's first row holds headings.
        - `sheet` is a workbook's sheet or one of Anki's subdecks, as a name or a number from 1.
        - `labels` makes a photo or a sound match its file's name, and not itself.

        `parse` says how text, headings and columns are read. In the other formats:

        - A text file's encoding is chardet's guess, with a warning unless that is Unicode or
          Windows-1252.
        - Of a spreadsheet, the one visible sheet with a table is read, or else the one with
          headings. A cell reads as the sheet shows it, with any picture that lies in it. In an
          .xlsx it has a decimal point, a default date as 2026-03-04, and English names unless its
          format names a language. An empty or merged cell, an error or a formula with no saved
          value makes no card. A hidden row, and a date that was probably typed as a fraction, are
          read with a warning.
        - Of a document, the tables of the commonest width are read, or else the paragraphs.
        - An Anki note gives one pair, from its first card's template. HTML becomes the text that it
          shows, unless an export says `#html:false`. A cloze gives a pair for each number.
          `[$]`, `[$$]` and `[latex]` give formulas. With `columns`, notes that lack those fields
          are left out. For `sheet`, a text export must include the deck's name.
        - JSON may be a list of objects, a list of pairs, one object of fronts and backs, or JSON
          Lines, under any key.
        - Markdown is read in the way that finds most cards: `Q:` and `A:` labels; `?`, `??`, `%` or
          `---` between the sides; `front::back`; a heading, a callout, a bold line or a list's item
          over its answer; `#card`, or `START` and `END`; `<details>`; a term in bold; clozes or
          `==marks==`; or a table or a plain list.
          Pasted text or a .txt file is taken for Markdown only if it has labels, `?` lines,
          headings or questions over short answers, `<details>`, front matter or `#flashcards`.
        - A cell names a file by its name or path, or as `[sound:dog.mp3]`, `<img src="dog.jpg">` or
          a Markdown image. It is sought in the list's folder and in those just below, and never
          outside. If no file in a column is found, its names stay text.
          Names match whatever their case, slashes, `%20` or form of accents, and a path from
          another machine matches by its end.
        - With no list, the photos are the deck, or else the sounds. A zip's subfolders are read,
          and those on the disk are not.

        Photos and sounds are read when they are dealt, so leave them where they are. The limits:

        - A list or a photo may have 20 MB, and a sound 2 MB.
        - A zip or an Anki package may have 1,000 MB, packed or unpacked. The package's database may
          have 300 MB, and the text in its notes 50 MB.
        - A JPEG may have 100 megapixels, a WebP 25, and a progressive JPEG or any other photo 52.
        - Text may have 2,000,000 cells, Markdown 100,000 lines, and JSON 500,000 lists and objects.
        - A spreadsheet or a document may have 100 MB of unpacked XML.
        """
        from .reader import draft_of_path

        options = Options(encoding, separator, card_separator, columns, header, sheet, labels)
        return cls._unseen(draft_of_path(Path(path), options))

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
        """Read pasted text, in any of the text formats. It is never taken for a path.

        The options and limits are those of `load`. What they do not settle is worked out:

        - The separator is the mark that splits the lines alike, and is least likely to be part of a
          side. A tab beats a semicolon, which beats a comma. A first line such as `sep=;` settles
          it. Formulas and brackets stay whole, and quotation marks follow the rules of CSV.
          The signs in a sum and a decimal comma part the sides only if nothing else does.
        - An unquoted separator too many is read as part of a side, with a warning. A short list
          with one is refused, unless the spacing shows what was meant.
        - A card may take one line, two lines between empty ones, a `Q:` line and an `A:` line, or a
          question and the lines below it. Cards may also share a line, or take lines in turn.
        - The first row holds headings if it has words such as Front and Back, names a language, or
          stands out from the rows below.
        - Headings that name the sides pick their columns. Otherwise the first two that can be sides
          are read. Ids, links, whatever repeats, pronunciations, plurals and examples are passed
          over. Tables side by side under the same headings are all read.
        - A further column of pictures joins the front if it stands before the back, and otherwise
          the back. One of sounds joins the front, unless the files are named for the backs.
        - Empty rows, titles, repeated headings, comments that start with "# ", and a typed list's
          numbers and bullets are left out. The rest stays text, even `007` or `NA`, unless the list
          is written in HTML or uses Markdown's `**bold**`.
        - A row with one side or too long a face is left out with a warning, if there are five good
          rows, and one for every three bad ones. Otherwise the list is refused.
        """
        from .reader import draft_of_text

        options = Options(None, separator, card_separator, columns, header)
        return cls._unseen(draft_of_text(text, options))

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
        """Read uploaded files, given as `{name: bytes}`. Nothing on the disk is opened.

        They are anything that `load` reads: a list with the files it names, or photos or sounds.
        The options and limits are those of `load`.
        """
        from .reader import draft_of_uploads

        options = Options(encoding, separator, card_separator, columns, header, sheet, labels)
        return cls._unseen(draft_of_uploads(files, options))

    @classmethod
    def _unseen(cls, draft: "Draft") -> "Deck":
        from .unseen import warnings_for

        problems = warnings_for(draft)
        deck = cls(_AsRead(draft.pairs), name=draft.verdict.reading.name)
        deck._draft = draft
        deck._warn(problems)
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
        """The most pairs that `deal` is sure to manage. It manages every smaller count too.

        A board holds at most 32 pairs and 12 MB of sound. It may be fewer still where words have
        several translations, as some pairs then cannot share a board.
        """
        return len(self._dealer.largest)

    def deal(self, count: int, rng: Random | None = None) -> tuple[Pair, ...]:
        """A fresh sample of pairs, ready for `MemoryGame(pairs=count, faces=...)`.

        A seeded `rng` gives the same sample each time. Photos are scaled to a card, and sounds lose
        their tags. Raises `DeckError` if the deck cannot deal so many: see `most_pairs`.

        Answers may repeat. With both "2 x 3" and "1 x 6" on the board, either 6 matches either
        product, but not the other 6. No sample lets a right match strand the last cards.
        """
        if isinstance(count, bool) or not isinstance(count, numbers.Integral) or count < 1:
            raise DeckError(
                f"The number of pairs must be a whole number from 1 to {self.most_pairs} "
                f"for this deck, not {count!r}."
            )
        return self._dealt(int(count), rng or Random())

    def deal_all(self) -> tuple[Pair, ...]:
        """Every pair, once each, ready for `MemoryGame(faces=..., face_up=True)`.

        Raises `ValueError` if the deck has more than 1,000. Maths that cannot be drawn shows as it
        was typed.
        """
        check_fits_face_up(len(self))
        return tuple(dict.fromkeys(self._ready(list(self._pairs))))

    def _dealt(self, count: int, rng: Random) -> tuple[Pair, ...]:
        chosen = self._dealer.choose(count, rng)
        self._warn(self._dealer.new_warnings())
        return self._ready(chosen)

    def _ready(self, pairs: list[DeckPair]) -> tuple[Pair, ...]:
        return ready(pairs)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the deck as a .csv that `load` reads back, or as .html cards to print and cut out.

        A file is replaced whole or not at all. Without `force`, only one that `save` wrote is.

        The CSV is UTF-8 with a byte order mark, and has the headings Front and Back. A cell is:

        - Text. A zero-width space, which loading removes, comes first if a spreadsheet would take
          the text for a formula, a number or a date, or if it looks like a file's name.
        - A picture's file name, such as `dog.jpg`.
        - `<img src="dog.jpg">[sound:dog.mp3] el perro`, with each part that the face has.
          A built-in figure is `[figure:sun]`. In a list that has been edited, that is only text.

        Pictures and sounds are copied beside the CSV without their metadata, such as where a photo
        was taken. A sound, a JPEG and a PNG lose no quality. Any other picture is copied at its
        full size as a JPEG or a PNG, and an animation as its first frame. If `dog.jpg` is there and
        differs, the copy is `dog (2).jpg`.

        The HTML needs no other file, and prints on A4 or Letter with each pair side by side. All
        cards have the smallest size on which the longest text can be read: 45 by 45 mm (10 pairs
        on a page), 90 by 56 (4) or 90 by 112 (2). A pair is left out if a side is only a sound.
        """
        from .writing.files import write_csv
        from .writing.printing import CARD_SHEET, card_sheet

        suffix = Path(path).suffix.lower()
        if suffix in (".html", ".htm"):
            sheet = card_sheet(self._pairs, str(self.name))
            CARD_SHEET.write(path, sheet.encode(), force=force)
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
        from puzzles_widgets.deck_editor.still import first_rows

        return first_rows(self)

    def _ipython_display_(self) -> None:
        from puzzles_widgets.deck_editor.notebook import show  # Only now are widgets loaded.

        show(self)


def deck_as_read(pairs: Iterable[DeckPair], name: str) -> Deck:
    """A deck of pairs that have been read before. Bad maths is passed over when it is dealt."""
    return Deck(_AsRead(pairs), name=name)


def draft_of(deck: Deck) -> "Draft":
    """A deck as the table shows it."""
    from .draft import Draft

    return deck._draft or Draft.of_pairs(deck.pairs, str(deck.name))


def problems_of(outcome: Deck | Exception) -> Sequence[Problem]:
    """A deck's warnings, or an error, not yet put into words."""
    if isinstance(outcome, Deck):
        return outcome._problems
    if isinstance(outcome, DeckError):
        return [Problem(*outcome.args)]
    return [Problem(str(outcome))]


def _level_of_the_user() -> int:
    """The `stacklevel` that points our caller's warning at the first line outside the package."""
    package = __name__.partition(".")[0]
    frame = inspect.currentframe()
    level = 0
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == package:
        frame = frame.f_back
        level += 1
    return level


class _AsRead(list[DeckPair]):
    """Pairs from a reader, where a bad formula is no mistake of the program's."""
