"""What a notebook shows in a board's place once its kernel no longer has the widget.

JupyterLab then shows "model not found", and never falls back on the output's picture. None of our
scripts runs either. So a second output goes just before the widget's, and its style shows it only
when the next one is that error.
"""

from html import escape

from puzzles_widgets.language import gettext

_NOTE = ".jp-OutputArea-child:has(> * > .pw-lost)"
_ERROR = "> .jp-OutputArea-output.jupyter-widgets"
_STYLE = (
    f"{_NOTE}:not(:has(+ * {_ERROR})), {_NOTE} + :has({_ERROR}) {{ display: none; }} "
    f"{_NOTE} .pw-lost {{ display: block; }}"
)


def lost_board_note() -> str:
    """Hidden HTML. A notebook that is not trusted runs no widgets, and always shows it."""
    advice = escape(gettext("Run the cell again to see this board."))
    return f'<p class="pw-lost" dir="auto" hidden>{advice}</p><style>{_STYLE}</style>'
