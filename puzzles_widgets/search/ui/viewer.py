"""The widget that steps through one trace, or through two side by side."""

import threading

import ipywidgets
import traitlets

from puzzles_widgets.engine.scheduling.scheduler import Cancel, usual_scheduler
from puzzles_widgets.language import gettext, in_this_language, numeral, speaking
from puzzles_widgets.language.current import checked_language
from puzzles_widgets.search.tracing.recording import collector_paused
from puzzles_widgets.search.tracing.trace import Trace, still_picture
from puzzles_widgets.ui.controls import box, button
from puzzles_widgets.ui.messages import Space
from puzzles_widgets.ui.shell import Shell
from puzzles_widgets.ui.themed_box import ThemedBox

from .pane import Pane

_STEPS_A_SECOND = (2, 10, 100, 1_000, 10_000, 100_000)
_MOST_FRAMES_A_SECOND = 10


class TraceViewer(ThemedBox):
    """A widget that shows a `Trace` as a tree beside the board, or two traces side by side.

    A trace shows as one of these by itself. Make one to compare two, to put one in a layout or an
    export, or to give a `language`, such as "es".

    It opens at the end of the search. Back, Next, Play and the slider go through the search in its
    own order. A click on a state shows its position and opens it, and a second click closes it.
    With the keyboard, the arrows move about the tree, and Enter opens or closes a branch. Two
    traces from one state step together, and a branch that is picked in one is picked in both.

    Only open branches are drawn, so once it has opened, a large tree is as quick as a small one.
    """

    step = traitlets.Int(help="How many of the search's steps are shown. It can be set.")
    playing = traitlets.Bool(False, help="Whether it steps by itself. It can be set.")

    def __init__(
        self, trace: Trace, other: Trace | None = None, *, language: str | None = None
    ) -> None:
        self._traces = [trace] if other is None else [trace, other]
        for each in self._traces:
            if not isinstance(each, Trace):
                raise TypeError(f"TraceViewer takes what trace returns, not {type(each).__name__}.")
        self._trace = trace  # An export reads the arguments back from these.
        self._other = other
        self._language_asked = language
        self._language_spoken = checked_language(language)
        self._lock = threading.RLock()
        self._scheduler = usual_scheduler()
        self._cancel_timer: Cancel | None = None
        with speaking(self._language_spoken), collector_paused():
            self._last_step = max(each._tree.last_step for each in self._traces)
            self.step = self._last_step
            super().__init__()
            self._build()
            self.observe(in_this_language(lambda _: self._on_step()), "step")
            self.observe(in_this_language(lambda _: self._on_playing()), "playing")

    def close(self) -> None:
        """Free the widget and all its parts."""
        if self.comm is not None:
            self.playing = False
            super().close()

    @traitlets.validate("step")
    def _check_step(self, proposal: traitlets.Bunch) -> int:
        step = int(proposal.value)
        if not 0 <= step <= self._last_step:
            raise ValueError(f"step must be from 0 to {self._last_step}, not {step}.")
        return step

    def _build(self) -> None:
        self.add_class("pw-trace")
        self._panes = [Pane(each, self._on_choice, self._on_seen) for each in self._traces]
        slider = ipywidgets.IntSlider(
            max=self._last_step, description=gettext("Step"), readout=False
        )
        traitlets.link((self, "step"), (slider, "value"))
        self._play_button = button(gettext("Play"), self._toggle_play, "pw-main")
        back = button(gettext("Back"), lambda: self._step_by(-1), "pw-repeats")
        forward = button(gettext("Next"), lambda: self._step_by(1), "pw-repeats")
        speeds = [
            (gettext("{count} a second").format(count=numeral(speed, ",")), speed)
            for speed in _STEPS_A_SECOND
            if speed <= max(self._last_step, _MOST_FRAMES_A_SECOND)
        ]
        self._speed = ipywidgets.Dropdown(options=speeds, description=gettext("Speed"))
        timeline = box([back, slider, forward], "pw-row", "pw-timeline")
        controls = box([self._play_button, timeline, self._speed], "pw-row", "pw-trace-controls")
        self.children += (Shell(self), controls, box(self._panes, "pw-trace-panes"))
        for pane in self._panes:
            pane.refresh()

    def _on_step(self) -> None:
        with self._lock:
            for pane in self._panes:
                pane.outline.go_to(self.step)
                pane.refresh()

    def _on_choice(self, chosen: Pane, key: str, is_open: bool | None) -> None:
        with self._lock:
            self.playing = False
            if spot := chosen.outline.spot_called(
                key
            ):  # A click may come after its branch has gone.
                chosen.outline.choose(spot, is_open)
                for pane in self._panes:
                    if pane is not chosen:
                        pane.follow(chosen, is_open)
            for pane in self._panes:
                pane.refresh()

    def _on_seen(self, space: Space | None) -> None:
        if space is None:
            self.playing = False

    def _step_by(self, count: int) -> None:
        with self._lock:
            self.playing = False
            self.step = max(0, min(self.step + count, self._last_step))

    # Playing

    def _toggle_play(self) -> None:
        self.playing = not self.playing

    def _on_playing(self) -> None:
        with self._lock:
            if self._cancel_timer:
                self._cancel_timer()
                self._cancel_timer = None
            self._play_button.description = gettext("Pause") if self.playing else gettext("Play")
            if self.playing:
                if self.step == self._last_step:
                    self.step = 0
                self._wait_for_next_frame()

    def _wait_for_next_frame(self) -> None:
        seconds = 1 / min(self._speed.value, _MOST_FRAMES_A_SECOND)
        self._cancel_timer = self._scheduler.call_later(seconds, self._next_frame)

    def _next_frame(self) -> None:
        with self._lock:
            if not self.playing:
                return
            count = max(1, self._speed.value // _MOST_FRAMES_A_SECOND)
            self.step = min(self.step + count, self._last_step)
            if self.step == self._last_step:
                self.playing = False
            else:
                self._wait_for_next_frame()

    def _svg(self) -> str:
        with speaking(self._language_spoken):
            return still_picture(*self._traces)

    def __repr__(self) -> str:
        return f"<TraceViewer of {' and '.join(each._title for each in self._traces)}>"
