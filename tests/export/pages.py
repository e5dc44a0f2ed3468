"""Reading an exported page without a browser."""

import base64
import gzip
import re

from puzzles_widgets.export.contents import Contents


def contents_text(page):
    pieces = re.findall(r'addPiece\("contents", "([^"]*)"\)', page.read_text("utf-8"))
    return gzip.decompress(b"".join(map(base64.b64decode, pieces))).decode()


def contents_in(page):
    return Contents(contents_text(page))
