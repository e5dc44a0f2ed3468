"""The pictures and sounds that a list names, put in place of their names.

In Anki's fields and in Markdown a name is surely a file's, so those readers mark it with
`with_marks`. In any other list it is only text, unless the file is there.
"""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple, cast

from puzzles_widgets.decks.cards.pairs import Voiced
from puzzles_widgets.decks.faces import DeckFace, media_face
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.media.photos import PHOTO_SUFFIXES, Photo
from puzzles_widgets.decks.media.sounds import SOUND_SUFFIXES, Recording
from puzzles_widgets.decks.problems import DeckError, Problem, counted, listed, quoted
from puzzles_widgets.decks.reading import Reading, trimmed
from puzzles_widgets.decks.tables.headings import understand

UNREADABLE_PICTURES = (".arw", ".cr2", ".cr3", ".dng", ".jxl", ".nef", ".psd", ".svg")
UNREADABLE_SOUNDS = (".aac", ".aif", ".aiff", ".amr", ".flac", ".wma")
_PICTURES = PHOTO_SUFFIXES + UNREADABLE_PICTURES
_SOUNDS = (*SOUND_SUFFIXES, *UNREADABLE_SOUNDS, ".3gp", ".mp4", ".webm")
_MARKUP = re.compile(
    r"""\[sound:(?P<anki>[^\[\]\n]+)\]
    | <(?:img|audio|source)\s(?:[^<>]*?\s)?src\s*=\s*(?P<html>"[^"<>]*"|'[^'<>]*'|[^\s<>]+)[^<>]*>
      (?:</audio>)?
    | !\[\[(?P<wiki>[^\[\]|\n]+)(?:\|[^\[\]\n]*)?\]\]
    | !\[[^\[\]\n]*\]\((?P<markdown>(?:[^()\n]|\([^()\n]*\))+)\)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_MARK = re.compile("\u2063\\[([^\u2063]*)\\]\u2063")  # which reads as [dog.jpg] in a message
_LONGEST_NAME = 300
_WHERE = "Put the files beside the list, in a zip with it, or in the same upload."

Finder = Callable[[Iterable[str]], Mapping[str, File]]
"""Gives the files that there are, out of some names."""


def with_marks(text: str) -> str:
    """The text with a mark for each picture or sound that it embeds."""

    def mark(found: re.Match[str]) -> str:
        name = found[found.lastgroup or 0].strip()
        if found["html"]:
            name = html.unescape(name.strip("\"'") if name[0] in "\"'" else name.rstrip("/"))
        elif found["markdown"]:
            name = re.sub(r'\s"[^"]*"$', "", name).strip("<> ")  # without its title
        return _marked(name)

    return _MARKUP.sub(mark, text)


def without_marks(text: str) -> str:
    """The words alone."""
    if not _MARK.search(text):
        return text
    lines = (" ".join(line.split()) for line in _MARK.sub("", text).split("\n"))
    return trimmed("\n".join(filter(None, lines)))


def has_pictures(text: str) -> bool:
    return bool(_Side.of(text).pictures)


def _marked(name: str) -> str:
    return f"\u2063[{name[:_LONGEST_NAME]}]\u2063"


class _Side(NamedTuple):
    """One side of a card: its words, and the names of its files."""

    text: str
    names: Sequence[str] = ()

    @classmethod
    def of(cls, marked: str) -> "_Side":
        return cls(without_marks(marked), _MARK.findall(marked))

    @property
    def pictures(self) -> list[str]:
        return [name for name in self.names if not name.lower().endswith(_SOUNDS)]

    @property
    def sounds(self) -> list[str]:
        return [name for name in self.names if name.lower().endswith(_SOUNDS)]


def with_media(reading: Reading, find: Finder) -> Reading:
    """A list of texts, with the files that they name for faces."""
    texts = cast(Sequence[tuple[str, str]], reading.pairs)
    columns = [
        [with_marks(text) if "[sound:" in text else text for text in column]  # as it is never text
        for column in zip(*texts, strict=True)
    ]
    named = {text: side for column in columns for text in column if (side := _naming(text)).names}
    if not named:
        return reading
    files = find(name for side in named.values() for name in side.names)
    warnings = list(reading.warnings)
    fronts, backs = (_sides(column, named, files, warnings) for column in columns)
    cards = list(zip(_without_prompts(fronts), backs, strict=True))
    if _starts_with_headings(cards):
        words = quoted(", ".join(side.text for side in cards.pop(0)))
        warnings.append(Problem(f"The first row, {words}, was taken for headings and left out."))
    maker = _FaceMaker(files)
    pairs = [pair for card in cards if (pair := maker.pair(*card))]
    problems = maker.problems(len(cards) - len(pairs))
    if not pairs:
        raise DeckError(*problems[0])
    return reading._replace(pairs=pairs, warnings=warnings + problems)


def _naming(text: str) -> _Side:
    """What a cell holds, if all that could be a file's name is one."""
    side = _Side.of(with_marks(text))
    name = text.strip("\"'")  # as Windows copies a path
    is_a_name = name.lower().endswith(_PICTURES + _SOUNDS) and re.fullmatch(r"[^\n]+\.\w+", name)
    return _Side("", [name]) if is_a_name and not side.names else side


def _sides(
    column: list[str], named: Mapping[str, _Side], files: Mapping[str, File], doubts: list[Problem]
) -> list[_Side]:
    """A column's sides. Unmarked names stay text unless some of their files are there."""
    unsure = [text for text in column if text in named and not _MARK.search(text)]
    names = [name for text in unsure for name in named[text].names]
    if any(name in files for name in names):
        return [named.get(text, _Side(text)) for text in column]
    if unsure and len(unsure) >= len(column) - (len(column) > 2):  # all, but perhaps a heading
        missing = listed([quoted(name) for name in dict.fromkeys(names)])
        doubt = Problem(f"Found no file for {missing}, so cards show the names.", _WHERE)
        if doubt not in doubts:
            doubts.append(doubt)
    return [_Side.of(text) for text in column]


def _without_prompts(fronts: list[_Side]) -> list[_Side]:
    """Drop words such as "Which bird is this?", where only the files tell the cards apart."""
    files_by_text = defaultdict(set)
    for side in fronts:
        if side.names:
            files_by_text[side.text].add(tuple(side.names))
    enough = 2 if len(files_by_text) == 1 else 3  # a word may well have two recordings
    prompts = {text for text, files in files_by_text.items() if len(files) >= enough}
    return [_Side("", s.names) if s.names and s.text in prompts else s for s in fronts]


def _starts_with_headings(cards: Sequence[tuple[_Side, _Side]]) -> bool:
    """Whether a word such as "picture" stands over files, in a list too short to show it before."""
    columns = zip(*cards, strict=True)
    return len(cards) > 1 and any(
        understand(first.text).role == "detail" and not any(side.text for side in rest)
        for first, *rest in columns
    )


class _FaceMaker:
    """Makes faces of sides, and keeps count of what could not go on a card."""

    def __init__(self, files: Mapping[str, File]) -> None:
        self._files = files
        self._missing: list[str] = []
        self._faults: list[Problem] = []
        self._unshown: list[str] = []
        self._media = cache(self._open)

    def pair(self, front: _Side, back: _Side) -> tuple[DeckFace, DeckFace] | None:
        if front.text == back.text and any(name in self._files for name in front.pictures):
            front = _Side("", front.names)  # a picture with its answer for a caption
        first = self._face(front)
        second = self._face(back)
        return None if first is None or second is None else (first, second)

    def problems(self, skipped: int) -> list[Problem]:
        """The warnings, first those that say why pairs were left out."""
        problems = []
        if missing := [quoted(name) for name in dict.fromkeys(self._missing)]:
            problems.append(Problem(f"Found no file for {listed(missing)}.", _WHERE))
        if self._faults:
            causes = " ".join(fault.cause for fault in self._faults[:3])
            if len(self._faults) > 3:
                causes += f" So it is with {len(self._faults) - 3:,} more."
            problems.append(Problem(causes, self._faults[0].fix))
        if skipped:
            cause = f"Left out {counted(skipped)} for want of a picture or a sound."
            problems[0] = problems[0]._replace(cause=f"{cause} {problems[0].cause}")
        if unshown := [quoted(name) for name in dict.fromkeys(self._unshown)]:
            cause = f"A card shows words or one picture, so {listed(unshown)} cannot be shown."
            problems.append(Problem(cause))
        return problems

    def _face(self, side: _Side) -> DeckFace | None:
        """The words if there are any, with their recording; or else a picture; or else a sound."""
        if side.text:
            self._unshown += side.pictures
            sound = self._first(side.sounds)
            return Voiced(side.text, sound) if isinstance(sound, Recording) else side.text
        face = self._first([*side.pictures, *side.sounds])
        if face is None:
            self._missing += [name for name in side.names if name not in self._files]
        else:
            self._unshown += side.pictures[1:]
        return face

    def _first(self, names: Iterable[str]) -> Photo | Recording | None:
        faces = (self._media(self._files[name]) for name in names if name in self._files)
        return next(filter(None, faces), None)

    def _open(self, file: File) -> Photo | Recording | None:
        try:
            return checked_media(file)
        except DeckError as error:
            if isinstance(error.__cause__, ImportError):
                raise
            self._faults.append(Problem(*error.args))
            return None


def checked_media(file: File) -> Photo | Recording:
    """A file's face. If it is of a kind that is not read, the error says what to save it as."""
    if file.suffix in UNREADABLE_PICTURES:
        raise DeckError(f"{file.name} cannot go on a card.", "Save it as JPEG or PNG.")
    return Recording(file) if file.suffix in _SOUNDS else media_face(file)
