"""A Sphinx book whose boards can be played. Build it with: sphinx-build examples/book book"""

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board

project = "A little book of games"
html_theme_options = {"nosidebar": True}
html_show_copyright = False


def boards():
    """Each board, by the name of its page."""
    chains = Board.from_moves(
        "a4-b4 b4-c4 c4-d4 a3-b3 b3-c3 c3-d3 a2-b2 b2-c2 a1-b1 b1-c1 c1-d1 d1-d2 d2-d3 a3-a4", 3, 3
    )
    return {
        "chain": pw.Exercise(chains, "Three boxes are on offer. Can you win?", goal="win"),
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
