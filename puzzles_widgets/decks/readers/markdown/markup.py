"""Markdown's markup: the text without what is never a card, and the plain text that it shows."""

import re
from collections import Counter
from itertools import count

from puzzles_widgets.decks.cards.pairs import MOST_CHARACTERS
from puzzles_widgets.decks.heading_words import role_of
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.readers.markup.embeds import with_files_embedded
from puzzles_widgets.decks.readers.markup.html_text import text_of, with_known_tags
from puzzles_widgets.decks.readers.markup.latex import MATHS

ITEM = r"[ \t>]{0,20}(?:[-*+•] +(?:\[[ x]\] )?|\d{1,5}[.)] +)?"
"""A list's bullet or number, if there is one."""
BREAK = r"#{1,6} |(?:[-*_+] *){3,}$"
"""A heading or a rule."""
FRONT_MATTER = re.compile(  # but not a card between two rules
    r"\A--- *\n(?!(?i:q|f|question|front|frage|term) ?\d*:)\w[\w -]*:(?:.*\n){1,100}?---$", re.M
)

# Each label, such as "Q:" or "**Answer**", becomes one of these, which are no characters.
QUESTION = "\ufdd1"
ANSWER = "\ufdd2"
ASIDE = "\ufdd3"
_SIGNS = {"front": QUESTION, "back": ANSWER, "aside": ASIDE}
_LETTERS = dict.fromkeys("QFPВ問问", QUESTION) | dict.fromkeys([*"ARО答", "Ans"], ANSWER)
_LABEL = re.compile(
    rf"(?:^(?P<heading>#+ )?{ITEM}(?:[^\w\s*_]{{1,2}} )?|(?<=<summary>)"
    r"|(?<=\S) (?:[-—|→] )?(?=\**(?:A|Answer)\**:))"
    r"(?P<bold>\*\*|__|\*|_|<(?:b|strong)>|)(?:\d+[.)] )?(?P<word>[^\W\d_]{1,15}) ?#?"
    r"(?P<count>\d{0,5})(?P<end>\*\*|__|)(?P<colon> ?[:：]{1,2}|\.(?=[ *])|$)"
    r"(?P<close>\*\*|__|\*|_|</(?:b|strong)>|)[ \t]*",
    re.MULTILINE,
)

_MOST_MARKDOWN = 2 * MOST_CHARACTERS  # a longer side is not parsed, as it is too long for a face
_MOST_LINES = 100_000
_BRACKETED = re.compile(r"\[([^\[\]\n]+)\]")
_FENCE = re.compile(r"[ >]*(?:```|~~~)[^`]*")
_TAGS = re.compile(
    r"(?:#[^\s#]+\s*)+|(?:TARGET DECK|FILE TAGS)\b.*|%%|\s*[Tt]ags?:.*"
    r"|\s*(?:card-[a-z-]+|id|collapsed):: .*"
)
_OTHER_SPELLINGS = {
    r"^START *\n.*\n(?:\w+:(?= ))?": "\n\nQ: ",  # Obsidian_to_Anki's, with the note's type
    r"^END *$": "---",
    r"^> ?\[!\w+\][-+]? +(?=\S)": "###### ",  # Obsidian's callout
}
_LITERAL = re.compile(
    rf"``(.+?)``|`([^`\n]+)`|{MATHS}|\\([!-/:-@\[-`{{-~])|\u2063\[.*?\]\u2063", re.DOTALL
)
_HELD = "\ufdd0"  # stands for code or a formula while the words around it are changed
_MAY_BE_MARKUP = re.compile(r"[`$\\<>#^\[*_=~]")
_MARKUP = [
    (re.compile(pattern, re.MULTILINE), shown)
    for pattern, shown in [
        (r"^ *(?:> ?)+(?=\s*\S)(?![=\d])|^ *> *$|^#{1,6} +", ""),
        (r"(?: #\w+){0,5} ?#(?:flash)?card\b\S*| \^[\w-]{6,}$", ""),
        (r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]+)\]\]", r"\1"),
        (r"\[([^\[\]\n]+)\]\([^()\s]*[./#][^()\s]*\)", r"\1"),
        (r"\*\*(?=\S)((?:(?!\*\*).)+\*?)(?<=\S)\*\*", r"\1"),
        (r"(?<![\w*])\*(?=[^\s*])([^*\n]+)(?<=\S)\*(?![\w*])", r"\1"),
        (r"(?<!\w)(__?|==|~~)(?=[^\s_=])((?:(?!\1).)+)(?<=[^\s_])\1(?!\w)", r"\2"),
    ]
]


def tidied(text: str) -> str:
    """The text with the same lines, but no front matter, comments or tags. Code becomes inline."""

    def blanked(found: re.Match[str]) -> str:
        return "\n" * found[0].count("\n")

    if text.count("\n") > _MOST_LINES:
        raise DeckError(f"Markdown may have at most {_MOST_LINES:,} lines.", "Split it up.")
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", blanked, FRONT_MATTER.sub(blanked, text))
    for pattern, usual in _OTHER_SPELLINGS.items():
        text = re.sub(pattern, usual, text, flags=re.MULTILINE)
    lines = []
    is_code = False
    for line in text.split("\n"):
        line = line[: _MOST_MARKDOWN + 1].rstrip()
        if _FENCE.fullmatch(line):
            is_code = not is_code
            lines.append(" ")  # which, unlike an empty line, ends no card
        elif is_code and not line.startswith(("Q:", "A:")):
            lines.append(f"`` {line} ``" if line else " ")
        else:
            lines.append("" if _TAGS.fullmatch(line) else line)
    return "\n".join(lines) + "\n"


def with_labels_found(text: str) -> str:
    """The text with a sign for each label. A word that comes once may be a card: "word: Wort"."""
    uses = Counter(label["word"] for label in _LABEL.finditer(text))

    def sign(label: re.Match[str]) -> str:
        word = label["word"]
        found = _LETTERS.get(word) or (uses[word] > 1 and _SIGNS.get(role_of(word)))
        is_set_off = (label["bold"] or label["heading"]) and len(word) > 1  # unlike the choice "A."
        has_a_colon = label["colon"] not in ("", ".")
        if not found or not (has_a_colon or is_set_off or label["count"] or word == "Q"):
            return label[0]
        return found if label["end"] or label["close"] else found + label["bold"]

    def as_a_cloze(line: re.Match[str]) -> str:  # as in "C: Bees make [honey]"
        numbers = count(1)
        return ASIDE + _BRACKETED.sub(lambda gap: f"{{{{c{next(numbers)}::{gap[1]}}}}}", line[2])

    return re.sub(rf"(?m)^C: (?=.*{_BRACKETED.pattern})(.*)", as_a_cloze, _LABEL.sub(sign, text))


def shown(side: str) -> str:
    """The plain text of a card's side. It loses its bullet or number, unless it is a list."""
    side = re.sub(f"[{QUESTION}{ANSWER}{ASIDE}]", "", side)
    lines = [line for line in side.split("\n") if line.strip(" -*_")]
    text = plain("\n".join(lines))
    is_a_list = any(re.match(r"[-*+•] |\d+[.)] ", line) for line in text.split("\n")[1:])
    return text if is_a_list else re.sub(f"^{ITEM}(?=\\D)", "", text)


def plain(markdown: str) -> str:
    if len(markdown) > _MOST_MARKDOWN:
        return markdown
    if not _MAY_BE_MARKUP.search(markdown):
        return text_of(markdown)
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
