"""Pause, Step and Speed, for a game between bots."""

from typing import TYPE_CHECKING

import ipywidgets
import traitlets

from ._parts import button

if TYPE_CHECKING:
    from ._game_widget import GameWidget

_SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 16.0)


def watching_controls(widget: "GameWidget") -> list[ipywidgets.Widget]:
    pause = button("Pause", lambda: setattr(widget, "paused", not widget.paused))
    traitlets.dlink(
        (widget, "paused"), (pause, "description"), lambda p: "Resume" if p else "Pause"
    )
    speed = ipywidgets.Dropdown(description="Speed")

    def offer(_: object = None) -> None:
        if speed.value == widget.speed:
            return
        speed.unobserve(choose, "value")
        speed.options = [(f"{s:g}×", s) for s in sorted({*_SPEEDS, widget.speed})]
        speed.value = widget.speed
        speed.observe(choose, "value")

    def choose(change: traitlets.Bunch) -> None:
        widget.speed = change.new

    speed.observe(choose, "value")
    offer()
    widget.observe(offer, "speed")
    return [pause, button("Step", widget.step, "pw-repeats"), speed]
