"""HTML: telling it from text, and finding the text that it shows."""

import re
from collections import Counter
from collections.abc import Callable
from html.parser import HTMLParser

from .scripts import subscript, superscript

_UNSEEN = re.compile(r"<!--.*?(?:-->|$)|<![^<>]*>", re.DOTALL)  # comments, and Word's <![endif]>
_INLINE = "a|b|big|code|em|font|i|kbd|mark|rb|rp|rt|ruby|s|small|span|strong|sub|sup|u"
_PAIRED = f"{_INLINE}|blockquote|center|details|div|h[1-6]|ol|pre|style|summary|table|tbody|ul"
_UNKNOWN_TAG = re.compile(
    rf"<(?!/?(?:{_PAIRED}|anki-mathjax|br|hr|img|li|p|t[dhr]|thead)(?:\s*/?>|\s+[\w-]+=)|!--)",
    re.IGNORECASE,
)
_IN_USE = re.compile(
    r"[^\s\"]<br ?/?>|<br ?/?>[^\s\",;]|<hr id=|<(?:span|div|font) \w+=|\S<(?:div|su[bp])>|</li>"
    r"|\w ?&(?:nbsp|amp|quot|lt|gt|#x?\d+|[a-zA-Z](?:acute|grave|uml));|&nbsp;\w"
)
_CLOSED = re.compile(rf"</({_PAIRED}|p)>")
_OPENED = re.compile(rf"<({_PAIRED}|html|head|body|title|form|script)[ >]")
_NAMED = re.compile(r"^(?:[^\t]*\t)?(?:<[bh]r ?/?>|&\w+;)(?:\t|$)|\w <[bh]r> (?:tag|el)")
_NOT_A_TAG = re.compile(r"<(?![a-zA-Z/][^<>]*>)")
_BLOCK = re.compile("blockquote|div|h[1-6]|hr|li|ol|p|pre|table|tr|ul")
_ENCLOSURES: dict[str, Callable[[str], str]] = {
    "sup": superscript,
    "sub": subscript,
    "rt": "({})".format,
    "anki-mathjax": r"\({}\)".format,
    **dict.fromkeys(["script", "style", "rp"], lambda text: ""),
}


def is_html(text: str) -> bool:
    """Whether a list that does not say so is written in HTML, and is not a list about HTML."""
    lines = [line[:2000] for line in text[:200_000].splitlines() if "<" in line or "&" in line]
    lines = [re.sub("<img [^<>]*>", "", line) for line in lines]  # any list may name a picture
    closed = Counter(tag for line in lines for tag in set(_CLOSED.findall(line)))
    uses = sum(bool(_IN_USE.search(line)) for line in lines)
    uses += closed.total() if closed.total() > 1 else 0
    opened = Counter(tag for line in lines for tag in set(_OPENED.findall(line)))
    mentions = (opened - closed).total() + sum(bool(_NAMED.search(line)) for line in lines)
    return uses > 3 * mentions


def with_known_tags(html: str) -> str:
    """HTML in which the likes of vector<int> are text, as they are to someone who typed it."""
    return _UNKNOWN_TAG.sub("&lt;", html)


def text_of(html: str) -> str:
    text = html
    if "<" in html or "&" in html:
        parser = _TextParser()
        parser.feed(_NOT_A_TAG.sub("&lt;", _UNSEEN.sub("", html)))
        parser.close()
        text = parser.finish()
    lines = (" ".join(line.split()) for line in text.split("\n"))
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
