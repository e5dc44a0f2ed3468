"""An unseen widget that does for menus and dialogs what ipywidgets cannot do in the browser."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets
import traitlets

from . import _assets
from ._browser import BrowserWidget
from ._parts import CautiousButton, UploadButton, tagged

MAX_FILE_BYTES = 20_000_000
MAX_UPLOAD_BYTES = 200_000_000


class Shell(BrowserWidget):
    """`on_dialog` gets the values typed when a dialog is confirmed, and None when it is left."""

    _esm = _assets.read("dom.js", "link.js", "transfer.js", "shell.js")
    _css = _assets.read("shell.css")
    limits = traitlets.List([MAX_FILE_BYTES, MAX_UPLOAD_BYTES]).tag(sync=True)

    def __init__(
        self,
        root: ipywidgets.Box,
        on_dialog: Callable[[Mapping[str, Any] | None], object] = lambda typed: None,
    ) -> None:
        super().__init__(root)
        self._on_dialog = on_dialog
        self._arriving: dict[str, bytearray] = {}
        self.on_msg(self._receive)

    def download(self, name: str, text: str) -> None:
        self.post({"kind": "download", "name": name}, [text.encode()])

    def leave_line(self, text: str) -> None:
        """Put a line of plain text in the widget's place, to outlast it."""
        self.post({"kind": "farewell", "text": text})

    def _receive(self, _: object, message: Any, buffers: Sequence[bytes]) -> None:
        match message:
            case {"kind": "confirm", "typed": dict(typed)}:
                self._on_dialog(typed)
            case {"kind": "cancel"}:
                self._on_dialog(None)
            case {"kind": "ask", "button": model_id}:
                if isinstance(button := tagged(self._holder, model_id), CautiousButton):
                    button.ask()
            case {"kind": "upload-start"}:
                self._arriving = {}
            case {"kind": "upload-piece", "name": str(name)} if buffers:
                if self._bytes_arrived() <= MAX_UPLOAD_BYTES:
                    self._arriving.setdefault(name, bytearray()).extend(buffers[0])
                self.post({"kind": "upload-received"})
            case {"kind": "upload-end", "button": model_id, "problem": str(problem)}:
                self._end_upload(tagged(self._holder, model_id), problem)

    def _bytes_arrived(self) -> int:
        return sum(len(name) + len(data) for name, data in self._arriving.items())

    def _end_upload(self, button: object, problem: str) -> None:
        if self._bytes_arrived() > MAX_UPLOAD_BYTES:
            problem = f"An upload may take at most {MAX_UPLOAD_BYTES // 10**6} MB."
        arrived, self._arriving = self._arriving, {}
        if not isinstance(button, UploadButton):
            return
        if problem:
            button.on_error(problem)
        elif arrived:
            button.on_files({name: bytes(data) for name, data in arrived.items()})
