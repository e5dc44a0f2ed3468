"""What the widgets whose work is done by the scripts in static/ have in common."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from puzzles_widgets.drawing import DARK, LIGHT, Theme
from puzzles_widgets.language.writing import words_for_script

from .messages import Message, RenderAgain, read_message

_DARK_PAGES = ('body[data-jp-theme-light="false"]', "body.vscode-dark", 'html[theme="dark"]')


def static(*names: str) -> str:
    """The text of some files in static/, joined in place of a build step.

    Given a path, anywidget would watch the file, and so keep a closed widget alive.
    """
    folder = Path(__file__).parent / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def palette() -> str:
    """Each theme's colours as CSS variables, inside any element of the class pw-themed."""

    def rule(selector: str, theme: Theme) -> str:
        colours = "".join(f"--pw-{role}:{value};" for role, value in theme.colours.items())
        return f"{selector}{{--pw-theme:{theme.name};color-scheme:{theme.name};{colours}}}\n"

    dark = ",".join(f"{page} .pw-themed" for page in _DARK_PAGES)
    return rule(".pw-themed", LIGHT) + rule(dark, DARK)


class BrowserWidget(anywidget.AnyWidget):
    """An anywidget that copes with slow and old browsers. Its other half is static/link.js.

    `holder` is the box that will show it, and `on_message` gets what its script sends.
    """

    _esm: str
    words = traitlets.Dict(help="The script's messages, for static/words.js.").tag(sync=True)

    def __init__(
        self, holder: ipywidgets.Box, on_message: Callable[[Message], object], **traits: Any
    ) -> None:
        super().__init__(words=words_for_script(type(self)._esm), **traits)
        self._holder = holder
        self._on_message = on_message
        self.on_msg(self._receive)

    def post(self, message: dict[str, Any], buffers: Sequence[bytes] | None = None) -> None:
        """Send a message to the script.

        It goes by way of the layout's model: once anywidget has taken over two seconds to start,
        it drops every message to its own.
        """
        self.layout.send(message, buffers)

    def _read(self, data: object, buffers: Sequence[bytes]) -> Message | None:
        return read_message(data, buffers)

    def _receive(self, _: object, data: object, buffers: Sequence[bytes]) -> None:
        message = self._read(data, buffers)
        if isinstance(message, RenderAgain):
            self._render_again()
        elif message is not None:
            self._on_message(message)

    def _render_again(self) -> None:
        """Leave the holder and come back, so that the page makes new views."""
        children = self._holder.children
        self._holder.children = [child for child in children if child is not self]
        self._holder.children = children
