"""Buttons, notices and other small pieces of ipywidgets, and how to free a tree of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from html import escape
from typing import Any

import ipywidgets
import traitlets

from puzzles_widgets.language import in_this_language


def _no_model(kind: type[ipywidgets.Widget]) -> Any:
    """A `layout` or `style` trait that starts as None.

    Those models are half of a widget's cost, and our style sheets do their work.
    """
    trait = traitlets.Instance(kind, allow_none=True)
    return trait.tag(sync=True, **ipywidgets.widget_serialization)


class BareBox(ipywidgets.Box):
    """A box with no layout model."""

    layout = _no_model(ipywidgets.Layout)


class BareButton(ipywidgets.Button):
    """A button with no layout or style model."""

    layout = _no_model(ipywidgets.Layout)
    style = _no_model(ipywidgets.Style)


class BareHTML(ipywidgets.HTML):
    """HTML with no layout or style model."""

    layout = _no_model(ipywidgets.Layout)
    style = _no_model(ipywidgets.Style)


def box(children: Sequence[ipywidgets.Widget], *classes: str) -> ipywidgets.Box:
    return BareBox(children, _dom_classes=classes)


def button(label: str, on_click: Callable[[], object], *classes: str) -> ipywidgets.Button:
    widget = BareButton(description=label, _dom_classes=classes)
    widget.on_click(in_this_language(lambda _: on_click()))
    return widget


def text_label(text: str, *classes: str) -> ipywidgets.HTML:
    return BareHTML(escape(text), _dom_classes=classes)


def set_shown(widget: ipywidgets.DOMWidget, is_shown: bool) -> None:
    """Show or hide a widget, in a way that every front end follows."""
    if is_shown == is_visible(widget):
        return
    if widget.layout is None:
        widget.layout = ipywidgets.Layout(display="none")
    else:
        widget.layout.display = "" if is_shown else "none"  # JupyterLite loses a None


def is_visible(widget: ipywidgets.DOMWidget) -> bool:
    return widget.layout is None or widget.layout.display != "none"


def walk(widget: ipywidgets.Widget) -> Iterator[ipywidgets.Widget]:
    """A widget and all inside it, parents first."""
    yield widget
    for child in getattr(widget, "children", ()):
        yield from walk(child)


def close_tree(root: ipywidgets.Widget) -> None:
    """Close a widget and all inside it, with their layouts and styles, as ipywidgets does not."""
    for widget in list(walk(root)):
        if widget.comm is not None:
            widget.close()
        for name in ("layout", "style"):
            part = getattr(widget, name, None)
            if isinstance(part, ipywidgets.Widget):
                part.close()


def tag(widget: ipywidgets.DOMWidget) -> None:
    """Let the page name a widget in what it sends."""
    widget.add_class(f"pw-id-{widget.model_id}")


def find_tagged(root: ipywidgets.Widget, model_id: str | None) -> ipywidgets.Widget | None:
    """The open widget inside `root` that the page has named."""
    for widget in walk(root):
        if widget.comm and widget.model_id == model_id:
            return widget
    return None


class Notice(BareHTML):
    """A message, with its details after a blank line."""

    def __init__(self, css_class: str = "pw-notice") -> None:
        super().__init__(_dom_classes=[css_class])
        self.text = ""

    def say(self, text: str) -> None:
        self.text = text
        message, _, details = text.partition("\n\n")
        html = f"<p>{escape(message)}</p>"
        if details:
            html += f"<pre>{escape(details)}</pre>"
        self.value = f"<div>{html}</div>" if text else ""


class Choice(ipywidgets.Box):
    """A dropdown for the New Game dialog whose values may be anything, even None.

    `choices` maps the words of each choice to its value. It starts at `value`, or at the first
    choice if none has that value. To follow it, observe its `dropdown`.
    """

    def __init__(self, label: str, choices: Mapping[str, Any], value: Any) -> None:
        self.values = list(choices.values())
        index = 0
        with suppress(ValueError):
            index = self.values.index(value)
        self.dropdown = ipywidgets.Dropdown(options=list(choices), index=index, description=label)
        super().__init__([self.dropdown])

    @property
    def value(self) -> Any:
        """The value of the choice that is selected."""
        return self.values[self.dropdown.index or 0]


class CautiousButton(BareButton):
    """A button that can lose a game. `run` is told to ask first by a page, but not by `click()`."""

    def __init__(self, label: str, run: Callable[[bool], object]) -> None:
        super().__init__(description=label, _dom_classes=["pw-cautious"])
        self._run = in_this_language(run)
        self.on_click(lambda _: self.press(asks=False))
        tag(self)

    def press(self, *, asks: bool) -> None:
        self._run(asks)


class UploadButton(ipywidgets.Button):
    """A button that asks for a file, or with `many` for several, inside a game's widget.

    `on_files` gets their bytes by name, or else `on_error` gets the reason in words. One upload
    may hold 200 MB, and each file in it 20 MB, unless it is a zip or an Anki package.

    Unlike FileUpload it sends them in pieces: one big message would drop the kernel's connection.
    """

    def __init__(
        self,
        label: str,
        on_files: Callable[[dict[str, bytes]], object],
        on_error: Callable[[str], object],
        *,
        many: bool = False,
    ) -> None:
        classes = ["pw-upload", "pw-many"] if many else ["pw-upload"]
        super().__init__(description=label, _dom_classes=classes)
        self.on_files = in_this_language(on_files)
        self.on_error = in_this_language(on_error)
        tag(self)
