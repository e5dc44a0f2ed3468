"""Making and watching the dialog's controls."""

from collections.abc import Callable, Sequence

import ipywidgets

from puzzles_widgets.language import in_this_language
from puzzles_widgets.ui import Choice


def tick_box(label: str, is_ticked: bool = False) -> ipywidgets.Checkbox:
    return ipywidgets.Checkbox(is_ticked, description=label, indent=False)


def watch(controls: Sequence[ipywidgets.Widget], on_change: Callable[[], object]) -> None:
    """Call `on_change` whenever the value of any of these controls changes."""
    observer = in_this_language(lambda _: on_change())
    for control in controls:
        source = control.dropdown if isinstance(control, Choice) else control
        source.observe(observer, "value")
