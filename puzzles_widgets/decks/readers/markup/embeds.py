"""The ways in which Anki, HTML and Markdown embed a picture or a sound."""

import html
import re

from puzzles_widgets.decks.table import embedded

_EMBED = re.compile(
    r"""\[sound:(?P<anki>[^\[\]\n]+)\]
    | <(?:img|audio|source)\s(?:[^<>]*?\s)?src\s*=\s*(?P<html>"[^"<>]*"|'[^'<>]*'|[^\s<>]+)[^<>]*>
      (?:</audio>)?
    | !\[\[(?P<wiki>[^\[\]|\n]+)(?:\|[^\[\]\n]*)?\]\]
    | !\[[^\[\]\n]*\]\((?P<markdown>(?:[^()\n]|\([^()\n]*\))+)\)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def with_files_embedded(text: str) -> str:
    """The text with each of its pictures and sounds in the one form that a table has."""

    def as_in_a_table(found: re.Match[str]) -> str:
        name = found[found.lastgroup or 0].strip()
        if found["html"]:
            name = html.unescape(name.strip("\"'") if name[0] in "\"'" else name.rstrip("/"))
        elif found["markdown"]:
            name = re.sub(r'\s"[^"]*"$', "", name).strip("<> ")  # without its title
        return embedded(name)

    return _EMBED.sub(as_in_a_table, text)
