"""The Python half of static/shell.js: keys for dialogs, uploads, downloads and the rung."""

from collections.abc import Callable

import ipywidgets
import traitlets

from puzzles_widgets.engine.live.adaptive import Rung
from puzzles_widgets.files.uploads import MAX_UPLOAD_BYTES, Upload
from puzzles_widgets.language import in_this_language

from .browser import BrowserWidget, static
from .controls import CautiousButton, UploadButton, find_tagged
from .dialogs import Body
from .icons import icon_styles
from .messages import (
    CancelDialog,
    CautiousPress,
    ConfirmDialog,
    Message,
    StoredRung,
    UploadEnd,
    UploadPiece,
    UploadStart,
)

_MAX_FILE_BYTES = 20_000_000
_SCRIPTS = ("dom.js", "words.js", "link.js", "transfer.js", "storage.js", "text-size.js", "rung.js")


class Shell(BrowserWidget):
    """An unseen widget that does for menus and dialogs what ipywidgets cannot do in the browser.

    It serves all the widgets inside `root`. `body` holds the dialogs, if there can be any.
    `ladder` names a game whose rung the browser keeps, and `on_rung` is given what it has.
    """

    _esm = static(*_SCRIPTS, "shell.js")
    _css = static("shell.css", "reading.css") + icon_styles()
    limits = traitlets.List([_MAX_FILE_BYTES, MAX_UPLOAD_BYTES]).tag(sync=True)
    ladder = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        root: ipywidgets.Box,
        body: Body | None = None,
        ladder: str = "",
        on_rung: Callable[[Rung | None], None] = lambda rung: None,
    ) -> None:
        super().__init__(root, in_this_language(self._handle), ladder=ladder)
        self._on_rung = on_rung
        self._body = body
        self._upload: Upload | None = None

    def download(self, name: str, text: str) -> None:
        self.post({"kind": "download", "name": name}, [text.encode()])

    def store_rung(self, rung: Rung) -> None:
        self.post({"kind": "rung", "level": rung.level, "games": rung.games})

    def leave_line(self, text: str) -> None:
        """Put a line of plain text in the widget's place, to outlast it."""
        self.post({"kind": "farewell", "text": text})

    def close(self) -> None:
        self._upload = None
        super().close()

    def _handle(self, message: Message) -> None:
        match message:
            case ConfirmDialog(typed, button_id) if self._body:
                self._body.confirm(typed, button_id)
            case CancelDialog() if self._body:
                self._body.go_back()
            case CautiousPress(button_id):
                button = find_tagged(self._holder, button_id)
                if isinstance(button, CautiousButton):
                    button.press(asks=True)
            case StoredRung(rung):
                self._on_rung(rung)
            case UploadStart():
                self._upload = None
            case UploadPiece(name, data):
                self._upload = self._upload or Upload()
                self._upload.add(name, data)
                self.post({"kind": "upload-received"})
            case UploadEnd(button_id, problem):
                self._end_upload(find_tagged(self._holder, button_id), problem)

    def _end_upload(self, button: object, problem: str) -> None:
        try:
            files = self._upload.files() if self._upload else {}
        except ValueError as refusal:
            files = {}
            problem = str(refusal)
        self._upload = None
        if not isinstance(button, UploadButton):
            return
        if problem:
            button.on_error(problem)
        elif files:
            button.on_files(files)
