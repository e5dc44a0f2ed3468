"""Reading an exported page without a browser."""

import base64
import gzip
import re

from puzzles_widgets.export.lesson import Lesson


def lesson_text(page):
    pieces = re.findall(r'addPiece\("lesson", "([^"]*)"\)', page.read_text("utf-8"))
    return gzip.decompress(b"".join(map(base64.b64decode, pieces))).decode()


def lesson_in(page):
    return Lesson(lesson_text(page))
