"""The widgets whose work is done by the scripts in static/: what they share, and the shell."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from puzzles_widgets.drawing import DARK, LIGHT, Theme
from puzzles_widgets.files.uploads import MAX_UPLOAD_BYTES, Upload
from puzzles_widgets.language import in_this_language
from puzzles_widgets.language.writing import words_for_script

from .controls import CautiousButton, UploadButton, tagged

MAX_FILE_BYTES = 20_000_000

_DARK_PAGES = ('body[data-jp-theme-light="false"]', "body.vscode-dark", 'html[theme="dark"]')


def static(*names: str) -> str:
    """Files joined into one, in place of a build step. A path would keep a closed widget alive."""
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

    `holder` is the box that will show it.
    """

    _esm: str
    words = traitlets.Dict(help="The script's messages, for static/words.js.").tag(sync=True)

    def __init__(self, holder: ipywidgets.Box, **traits: Any) -> None:
        super().__init__(words=words_for_script(type(self)._esm), **traits)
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


class Shell(BrowserWidget):
    """An unseen widget that does for menus and dialogs what ipywidgets cannot do in the browser.

    `on_dialog` gets the values typed when a dialog is confirmed, and the id of the button if it
    is not the usual one. It gets None when the dialog is left.
    """

    _esm = static("dom.js", "words.js", "link.js", "transfer.js", "shell.js")
    _css = static("shell.css")
    limits = traitlets.List([MAX_FILE_BYTES, MAX_UPLOAD_BYTES]).tag(sync=True)

    def __init__(
        self,
        root: ipywidgets.Box,
        on_dialog: Callable[..., object] = lambda *answer: None,
    ) -> None:
        super().__init__(root)
        self._on_dialog = on_dialog
        self._upload: Upload | None = None
        self.on_msg(in_this_language(self._receive))

    def download(self, name: str, text: str) -> None:
        self.post({"kind": "download", "name": name}, [text.encode()])

    def leave_line(self, text: str) -> None:
        """Put a line of plain text in the widget's place, to outlast it."""
        self.post({"kind": "farewell", "text": text})

    def _receive(self, _: object, message: Any, buffers: Sequence[bytes]) -> None:
        match message:
            case {"kind": "confirm", "typed": dict(typed)}:
                self._on_dialog(typed, message.get("button"))
            case {"kind": "cancel"}:
                self._on_dialog(None)
            case {"kind": "ask", "button": model_id}:
                if isinstance(button := tagged(self._holder, model_id), CautiousButton):
                    button.run(True)
            case {"kind": "upload-start"}:
                self._upload = None
            case {"kind": "upload-piece", "name": str(name)} if buffers:
                self._upload = self._upload or Upload()
                self._upload.add(name, buffers[0])
                self.post({"kind": "upload-received"})
            case {"kind": "upload-end", "button": model_id, "problem": str(problem)}:
                self._end_upload(tagged(self._holder, model_id), problem)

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

    def close(self) -> None:
        self._upload = None
        super().close()
