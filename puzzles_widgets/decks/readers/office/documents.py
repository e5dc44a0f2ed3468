"""A word processor's document, whose cards are in its tables or else in its paragraphs."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.readers.text_formats import read_text
from puzzles_widgets.decks.reading import MOST_LINES, Options
from puzzles_widgets.decks.table import Reading, Row, Table, filled

_MOST_TITLES = 5


def read_document(blocks: Iterable[str | list[str]], options: Options) -> list[Reading]:
    """Each block is a paragraph, or the cells of a table's row."""
    blocks = list(islice(blocks, MOST_LINES))
    paragraphs = [block for block in blocks if isinstance(block, str) and block.strip()]
    widths = Counter(len(block) for block in blocks if isinstance(block, list) and block[1:])
    width, count = max(widths.items(), key=lambda item: item[1], default=(0, 0))
    if 3 * count <= len(paragraphs):
        lines = (block if isinstance(block, str) else "\t".join(block) for block in blocks)
        return read_text("\n".join(lines), ".txt", options)
    rows: list[Row] = []
    follows_a_gap = False
    for block in blocks:
        is_in_the_table = isinstance(block, list) and len(block) == width
        if cells := filled(enumerate([block] if isinstance(block, str) else block, start=1)):
            is_a_title = len(cells) == 1 and len(paragraphs) <= max(_MOST_TITLES, count / 3)
            remark = remarks.TITLE if is_a_title else remarks.NOT_A_CARD
            row = Row(len(rows) + 1, cells, None if is_in_the_table else remark)
            rows.append(row._replace(follows_a_gap=follows_a_gap))
        follows_a_gap = not is_in_the_table
    return [Reading([Table(rows)], "row")]
