"""The reader of KVTML, the vocabulary files of Parley and KWordQuiz."""

import re
from xml.etree import ElementTree

from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.reading import MOST_ROWS
from puzzles_widgets.decks.table import Reading, Row, Table, filled

KVTML = re.compile(r"\s{0,1000}(?:<[?!][^<>]*>\s*){0,5}<kvtml[ >]")


def read_kvtml(text: str) -> Reading:
    """A row for each entry, and a column for each language. Entities cannot be declared."""
    try:
        root = ElementTree.fromstring(text[text.index("<kvtml") :])
    except (ElementTree.ParseError, ValueError) as error:
        raise DeckError(f"The KVTML is damaged: {error}.") from None
    entries = [
        {side.get("id", ""): side.findtext("text", "") for side in entry.findall("translation")}
        for entry in root.findall("entries/entry")
    ] or [  # version 1
        {str(at): side.text or "" for at, side in enumerate(entry)} for entry in root.findall("e")
    ]
    rows = [
        Row(number, cells)
        for number, entry in enumerate(entries[:MOST_ROWS], start=1)
        if (cells := filled((at + 1, entry.get(str(at), "")) for at in range(20)))
    ]
    name = root.findtext("information/title") or root.get("title", "")
    return Reading([Table(rows, {})], "item", name)
