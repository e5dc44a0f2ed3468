"""The Python half of static/table.js."""

from collections.abc import Callable, Sequence
from pathlib import Path

import ipywidgets

from puzzles_widgets.language import gettext, glossed, in_this_language
from puzzles_widgets.ui.browser import BrowserWidget, palette, static
from puzzles_widgets.ui.errors import explain
from puzzles_widgets.ui.messages import Message, read_message

from .messages import Change, Request, TableShown, read_request
from .sealed import SealedDraft


def _own(*names: str) -> str:
    folder = Path(__file__).parent / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


class DeckTable(BrowserWidget):
    """A table of every row of a draft. `holder` is the box that will show it.

    With `on_change` she can correct it. That is called after each correction, when `draft` is the
    corrected one. `in_place_of` is a CSS selector for what is hidden while the table works.
    """

    _esm = "\n".join(
        [
            static("dom.js", "words.js", "link.js"),
            _own("requests.js", "row.js", "editor.js", "pages.js", "grid.js", "columns.js"),
            _own("table.js"),
        ]
    )
    _css = palette() + _own("table.css")

    def __init__(
        self,
        holder: ipywidgets.Box,
        draft: SealedDraft,
        on_change: Callable[[], object] | None = None,
        *,
        title: str = "",
        in_place_of: str = "",
    ) -> None:
        super().__init__(holder, in_this_language(self._handle))
        self.draft = draft
        self._on_change = on_change
        self._title = title
        self._in_place_of = in_place_of
        self._reading = 1

    def show(self, draft: SealedDraft) -> None:
        """Show another draft, whose rows may be in other places."""
        self.draft = draft
        self._reading += 1
        self._post_overview()

    def close(self) -> None:
        if self.comm is not None:
            del self.draft  # A closed widget may linger, and a draft may be large.
        super().close()

    def _read(self, data: object, buffers: Sequence[bytes]) -> Message | None:
        return read_request(data, self.draft.overview) or read_message(data, buffers)

    def _handle(self, message: Message) -> None:
        if isinstance(message, TableShown):
            self._post_overview()
        elif isinstance(message, Request):
            try:
                answer = {"value": self._answer(message)}
            except Exception as error:  # or the page would wait for ever, and show nothing
                answer = {"problem": glossed(explain(error), gettext("That could not be done."))}
            self.post({"kind": "answer", "id": message.id, **answer})

    def _answer(self, request: Request) -> object:
        if not isinstance(request, Change):
            return self.draft.ask(request.function, *request.arguments)
        if not self._on_change:
            raise ValueError("This table cannot be changed.")
        if request.reading != self._reading:
            raise ValueError("The list was read again meanwhile, so that change was not made.")
        self.draft = self.draft.corrected(request.function, *request.arguments)
        self._post_overview()
        self._on_change()
        return None

    def _post_overview(self) -> None:
        facts = {
            "reading": self._reading,
            "isEditable": self._on_change is not None,
            "title": self._title,
            "inPlaceOf": self._in_place_of,
        }
        self.post({"kind": "overview", **facts, **self.draft.overview.for_the_page()})
