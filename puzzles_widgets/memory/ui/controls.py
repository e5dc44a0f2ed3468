"""Making and watching the dialog's controls."""

from collections.abc import Callable, Sequence

import ipywidgets

from puzzles_widgets.language import in_this_language


def tick_box(label: str, is_ticked: bool = False) -> ipywidgets.Checkbox:
    return ipywidgets.Checkbox(is_ticked, description=label, indent=False)


def watch(controls: Sequence[ipywidgets.Widget], on_change: Callable[[], object]) -> None:
    for control in controls:
        getattr(control, "dropdown", control).observe(
            in_this_language(lambda _: on_change()), "value"
        )
