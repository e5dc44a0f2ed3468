"""Markdown's lines, and the plain text that they show."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from puzzles_widgets.decks.cards.pairs import MOST_CHARACTERS
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.readers.markup.embeds import with_files_embedded
from puzzles_widgets.decks.readers.markup.html_text import text_of, with_known_tags
from puzzles_widgets.decks.readers.markup.latex import MATHS

ITEM = re.compile(r"[ \t>]*(?:[-*+•] +(?:\[[ x]\] )?|\d{1,5}[.)] +)?")
"""A list's bullet or number, if there is one."""

_MOST_MARKDOWN = 2 * MOST_CHARACTERS  # a longer side is not parsed, as it is too long for a face
_MOST_LINES = 100_000
_FRONT_MATTER = re.compile(  # but not a card between two rules
    r"\A--- *\n(?!(?i:q|f|question|front|frage|term) ?\d*:)\w[\w -]*:(?:.*\n){1,100}?---$", re.M
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FENCE = re.compile(r"[ >]*(?:```|~~~)[^`]*")
_HEADING = re.compile(r"(#{1,6})[ \t]")
_RULE = re.compile(r"(?:[-*_+] *){3,}")
_TAGS = re.compile(
    r"(?:#[^\s#]+\s*)+|(?:TARGET DECK|FILE TAGS)\b.*|%%|\s*[Tt]ags?:.*"
    r"|\s*(?:card-[a-z-]+|id|collapsed):: .*"
)
# The Obsidian_to_Anki plug-in writes START, a note's type, its fields and END.
_NOTE_START = re.compile(r"^START *\n.*\n(?:\w+:(?= ))?", re.MULTILINE)
_CALLOUT = re.compile(r"^> ?\[!\w+\][-+]? +(?=\S)", re.MULTILINE)  # Obsidian's, like a heading
_NOTE_END = re.compile(r"^END *$", re.MULTILINE)
_LITERAL = re.compile(
    rf"``(.+?)``|`([^`\n]+)`|{MATHS}|\\([!-/:-@\[-`{{-~])|\u2063\[.*?\]\u2063", re.DOTALL
)
_HELD = "\ufdd0"  # stands for code or a formula while the words around it are changed
_MARKUP = [
    (re.compile(pattern, re.MULTILINE), shown)
    for pattern, shown in [
        (r"^ *(?:> ?)+(?=\s*\S)(?![=\d])|^ *> *$|^#{1,6} +", ""),
        (
            r"(?: #\w+){0,5} ?#(?:flash)?card\b\S*| \^[\w-]{6,}$",
            "",
        ),
        (r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]+)\]\]", r"\1"),
        (r"\[([^\[\]\n]+)\]\([^()\s]*[./#][^()\s]*\)", r"\1"),
        (r"\*\*(?=\S)((?:(?!\*\*).)+\*?)(?<=\S)\*\*", r"\1"),
        (r"(?<![\w*])\*(?=[^\s*])([^*\n]+)(?<=\S)\*(?![\w*])", r"\1"),
        (r"(?<!\w)(__?|==|~~)(?=[^\s_=])((?:(?!\1).)+)(?<=[^\s_])\1(?!\w)", r"\2"),
    ]
]


class Line(NamedTuple):
    number: int
    text: str
    is_code: bool = False

    @property
    def level(self) -> int:
        """A heading's depth from 1, or 0 for any other line."""
        heading = None if self.is_code else _HEADING.match(self.text)
        return len(heading[1]) if heading else 0

    @property
    def is_rule(self) -> bool:
        return not self.is_code and bool(_RULE.fullmatch(self.text.strip()))

    @property
    def is_blank(self) -> bool:
        return not self.is_code and not self.text

    @property
    def is_break(self) -> bool:
        return self.is_rule or self.level > 0

    @property
    def unlisted(self) -> "Line":
        """The line without its bullet or number."""
        item = None if self.is_code else ITEM.match(self.text)
        return self._replace(text=self.text[item.end() :]) if item else self


def has_front_matter(text: str) -> bool:
    return bool(_FRONT_MATTER.match(text[:5000]))


def lines_of(text: str) -> list[Line]:
    """The lines, with front matter, comments, tags and the fences around code left blank."""

    def blanked(found: re.Match[str]) -> str:
        return "\n" * found[0].count("\n")

    text = _COMMENT.sub(blanked, _FRONT_MATTER.sub(blanked, text))
    text = _NOTE_END.sub("---", _NOTE_START.sub("\n\nFront: ", text))
    text = _CALLOUT.sub("###### ", text)
    if text.count("\n") > _MOST_LINES:
        raise DeckError(f"Markdown may have at most {_MOST_LINES:,} lines.", "Split it up.")
    lines = []
    is_code = False
    for number, line in enumerate(text.replace(_HELD, "").split("\n"), start=1):
        line = line[: _MOST_MARKDOWN + 1].rstrip()
        if _FENCE.fullmatch(line):
            is_code = not is_code
            lines.append(Line(number, "", True))
        else:
            is_tags = not is_code and _TAGS.fullmatch(line)
            lines.append(Line(number, "" if is_tags else line, is_code))
    return lines


def blocks_of(lines: Sequence[Line], is_between: Callable[[Line], bool]) -> list[list[Line]]:
    return [list(block) for between, block in groupby(lines, is_between) if not between]


def shown(lines: Iterable[Line]) -> str:
    """The text of some lines without its markup, and with its pictures and sounds embedded."""
    texts = (f"`` {line.text} ``" if line.is_code else line.text for line in lines if line.text)
    return plain("\n".join(texts))


def plain(markdown: str) -> str:
    if len(markdown) > _MOST_MARKDOWN:
        return markdown
    literals = []

    def held(found: re.Match[str]) -> str:
        code = found[1] and found[1].removeprefix(" ").removesuffix(" ")
        literals.append(code or found[2] or found[3] or found[0])
        return f"{_HELD}{len(literals) - 1}{_HELD}"

    text = _LITERAL.sub(held, with_files_embedded(markdown.replace(_HELD, "")))
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    text = text_of(with_known_tags(text))
    return re.sub(
        f"{_HELD}([0-9]+){_HELD}", lambda found: "".join(literals[int(found[1]) :][:1]), text
    )
