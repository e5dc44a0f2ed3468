"""A Sphinx extension that puts a playable board under an example.

Write `<!-- playable -->` after a block of Python that stands alone and ends with a widget. The
widget is exported to one folder, whose boards share a runtime, and is shown in a frame.
"""

import ast
import importlib
import itertools
import os
import re
import sys
import tempfile
from pathlib import Path

from sphinx.util.osutil import relative_uri

import puzzles_widgets as pw
from puzzles_widgets.search import Trace

PLAYABLE = re.compile(r"(```python\n(?P<code>[^`]*)```\n\n)<!-- playable -->")


def setup(app):
    app.connect("source-read", add_boards)


def add_boards(app, page, source):
    numbers = itertools.count(1)

    def add_board(example):
        name = f"{Path(page).name}-{next(numbers)}"
        export_example(example["code"], app.outdir / "boards", name)
        address = relative_uri(page, f"boards/{name}.html")
        frame = (
            f'<iframe class="board" src="{address}" title="The example, to play" loading="lazy">'
        )
        return f"{example[1]}{frame}</iframe>"

    source[0] = PLAYABLE.sub(add_board, source[0])


def export_example(code, folder, name):
    """Only a game or a bot from a file can be exported, so all but the last line goes in one."""
    *definitions, last = ast.parse(code).body
    module_name = f"example_{name.replace('-', '_')}"
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, f"{module_name}.py").write_text(ast.unparse(definitions), encoding="utf-8")
        sys.path.insert(0, scratch)
        home = os.getcwd()
        os.chdir(scratch)  # An example may write a file.
        try:
            module = importlib.import_module(module_name)
            widget = eval(ast.unparse(last), vars(module))
            pw.export(widget, folder, name=name)
            if not isinstance(widget, Trace):
                widget.close()
        finally:
            os.chdir(home)
            sys.path.remove(scratch)
