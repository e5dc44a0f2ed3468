"""A Sphinx book whose boards can be played. Build it with: sphinx-build examples/book book"""

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board

project = "A little book of games"
html_theme_options = {"nosidebar": True}
html_show_copyright = False


def boards():
    """Each board, by the name of its page."""
    chain = Board.from_moves("a1-b1 a2-b2 b1-c1 b2-c2 c1-d1 c2-d2 a1-a2", rows=1, cols=3)
    return {
        "chain": pw.DotsAndBoxes(position=chain, opponent="expert"),
        "whole-game": pw.DotsAndBoxes(rows=3, cols=3, opponent="medium"),
        "tables": pw.Memory(pairs=4, deck="Times tables"),
    }


def export_boards(app, error):
    if error is None and app.builder.format == "html":
        for name, widget in boards().items():
            pw.export(widget, app.outdir / "boards", name=name)
            widget.close()


def setup(app):
    app.connect("build-finished", export_boards)
