"""The base of the two widgets whose work is done by a script in the page."""

from collections.abc import Sequence
from typing import Any

import anywidget
import ipywidgets


class BrowserWidget(anywidget.AnyWidget):
    """An anywidget that copes with slow and old browsers. Its other half is static/link.js.

    `holder` is the box that will show it.
    """

    def __init__(self, holder: ipywidgets.Box, **traits: Any) -> None:
        super().__init__(**traits)
        self._holder = holder
        self.on_msg(self._render_again)

    def post(self, message: dict[str, Any], buffers: Sequence[bytes] | None = None) -> None:
        """Send a message to the script.

        It goes by way of the layout's model: once anywidget has taken over two seconds to start,
        it drops every message to its own.
        """
        self.layout.send(message, buffers)

    def _render_again(self, _: object, message: Any, buffers: object) -> None:
        """In an old browser, a view that is made before the script has run is a failed one."""
        if message == {"kind": "render-again"}:
            children = self._holder.children
            self._holder.children = [child for child in children if child is not self]
            self._holder.children = children
