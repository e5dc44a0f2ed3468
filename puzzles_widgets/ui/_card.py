"""What a game's widget and a replay have in common."""

from typing import Any

import ipywidgets

from ._parts import close_tree, words

_CANNOT_START = (
    "The game cannot start. This browser may be too old: it needs Safari 16, Firefox 110, "
    "Chrome 105 or later. In a newer one, restart Jupyter, so that it finds the widgets."
)


class Card(ipywidgets.VBox):
    """A themed box that frees all inside it, and shows as SVG where no kernel runs."""

    children: Any

    def __init__(self) -> None:
        super().__init__(_dom_classes=["pw-themed", "pw-card"])
        # Only our own style sheet hides this, so it shows wherever that cannot be loaded.
        self.children = [words(_CANNOT_START, "pw-cannot-start")]

    def close(self) -> None:
        if self.comm is not None:
            super().close()
            close_tree(self)

    def _svg(self) -> str:
        raise NotImplementedError

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        bundle = super()._repr_mimebundle_(**kwargs)
        return {**bundle, "text/plain": repr(self), "image/svg+xml": self._svg()}
