"""Where a page goes, and in which form: one file, a page in a folder, or a SCORM package."""

import io
import os
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ...engine.internal import write_atomically

_FORMS = {".html": "file", ".htm": "file", ".zip": "scorm"}
_SIGNATURE = b'<meta name="generator" content="puzzles-widgets">'


@dataclass(frozen=True)
class Destination:
    """A path, and the form that its ending asks for: "file", "folder" or "scorm"."""

    path: Path
    form: str
    name: str | None
    """In a folder, the page's name."""

    @classmethod
    def of(cls, path: str | os.PathLike[str], name: str | None) -> "Destination":
        """Raises at once for what would otherwise fail only after the download."""
        target = Path(path).expanduser()
        is_folder = target.is_dir() or os.fspath(path).endswith(("/", os.sep)) or not target.suffix
        form = "folder" if is_folder else _FORMS.get(target.suffix.lower())
        if form is None:
            raise ValueError(f"Cannot export to {target.name}. Name a .html, a .zip or a folder/.")
        if is_folder and target.is_file():
            raise ValueError(f"{target} is a file, not a folder.")
        if not is_folder and not target.parent.is_dir():
            raise ValueError(f"Cannot export to {target}: its folder does not exist.")
        if name is not None and not is_folder:
            raise ValueError(f"A name is for a page in a folder, and {target.name} is a file.")
        if name is not None and not re.fullmatch(r"\w[\w .-]{0,99}", name):
            raise ValueError(f"A page's name takes letters, digits, spaces and -_. not {name!r}.")
        return cls(target, form, name and name.removesuffix(".html"))

    def write(self, page: str, beside: Mapping[str, str], usual_name: str) -> Path:
        """Write the page and the files that go beside it, and return the path to open."""
        if self.form == "file":
            return _write_whole(self.path, page.encode())
        if self.form == "scorm":
            return _write_whole(self.path, _zipped({**beside, "index.html": page}))
        target = self.path / f"{self.name or usual_name}.html"
        if target.exists() and _SIGNATURE not in target.read_bytes():
            raise FileExistsError(f"{target} is not an exported page. Give the new one a name.")
        for name, text in beside.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            _write_whole(self.path / name, text.encode())
        return _write_whole(target, page.encode())


def _zipped(files: Mapping[str, str]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def _write_whole(path: Path, data: bytes) -> Path:
    try:
        write_atomically(path, data)
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror}.") from error
    return path
