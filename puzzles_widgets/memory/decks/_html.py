"""The text that a field of HTML shows."""

import re
from collections.abc import Callable
from html.parser import HTMLParser

from ._scripts import lowered, raised

_UNSEEN = re.compile(r"<!--.*?(?:-->|$)|<![^<>]*>", re.DOTALL)  # comments, and Word's <![endif]>
_NOT_A_TAG = re.compile(r"<(?![a-zA-Z/][^<>]*>)")
_BLOCK = re.compile("blockquote|div|h[1-6]|hr|li|ol|p|pre|table|tr|ul")
_ENCLOSURES: dict[str, Callable[[str], str]] = {
    "sup": raised,
    "sub": lowered,
    "rt": "({})".format,
    "anki-mathjax": r"\({}\)".format,
    **dict.fromkeys(["script", "style", "rp"], lambda text: ""),
}


def text_of(html: str) -> str:
    parser = _TextParser()
    parser.feed(_NOT_A_TAG.sub("&lt;", _UNSEEN.sub("", html)))
    parser.close()
    lines = (" ".join(line.split()) for line in parser.finish().split("\n"))
    return "\n".join(filter(None, lines))


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._open: list[tuple[str, list[str]]] = [("", [])]

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _ENCLOSURES:
            self._open.append((tag, []))
        elif tag == "br" or _BLOCK.fullmatch(tag):
            self._write("\n")
        elif tag in ("td", "th"):
            self._write(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._open[-1][0]:
            self._close()
        elif _BLOCK.fullmatch(tag):
            self._write("\n")

    def handle_data(self, data: str) -> None:
        self._write(re.sub(r"[^\S\n]+", " ", data))

    def finish(self) -> str:
        while len(self._open) > 1:
            self._close()
        return "".join(self._open[0][1])

    def _write(self, text: str) -> None:
        self._open[-1][1].append(text)

    def _close(self) -> None:
        tag, parts = self._open.pop()
        self._write(_ENCLOSURES[tag]("".join(parts)))
