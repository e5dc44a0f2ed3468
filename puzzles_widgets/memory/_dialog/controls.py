"""Making, watching and hiding the dialog's controls."""

from collections.abc import Callable, Sequence

import ipywidgets


def tick_box(label: str, is_ticked: bool = False) -> ipywidgets.Checkbox:
    return ipywidgets.Checkbox(is_ticked, description=label, indent=False)


def watch(controls: Sequence[ipywidgets.Widget], on_change: Callable[[], object]) -> None:
    for control in controls:
        getattr(control, "dropdown", control).observe(lambda _: on_change(), "value")


def display(control: ipywidgets.Widget, is_shown: bool) -> None:
    control.layout.display = "" if is_shown else "none"  # JupyterLite loses a None
