"""Where a page goes, and in which form: one file, a page in a folder, or a SCORM package."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from puzzles_widgets.files.writing import OutputKind, opening_of, write_whole

_FORMS = {".html": "file", ".htm": "file", ".zip": "scorm"}
_SIGNATURE = b'<meta name="generator" content="puzzles-widgets">'


def _is_our_package(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive, archive.open("imsmanifest.xml") as manifest:
            return b'<manifest identifier="puzzles-widgets-' in manifest.read(1000)
    except (KeyError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return False


_PAGE = OutputKind("an exported page", lambda path: _SIGNATURE in opening_of(path))
_PACKAGE = OutputKind("an exported course", _is_our_package)


@dataclass(frozen=True)
class Destination:
    """A path, and the form that its ending asks for: "file", "folder" or "scorm"."""

    path: Path
    form: str
    name: str | None
    """In a folder, the page's name."""
    force: bool
    """Whether it may replace a file that is no export."""

    @classmethod
    def of(
        cls, path: str | os.PathLike[str], name: str | None, *, force: bool = False
    ) -> "Destination":
        """The destination for a path. It is checked now, and not only after the download."""
        target = Path(path).expanduser()
        is_folder = target.is_dir() or os.fspath(path).endswith(("/", os.sep)) or not target.suffix
        form = "folder" if is_folder else _FORMS.get(target.suffix.lower())
        if form is None:
            raise ValueError(f"Cannot export to {target.name}. Name a .html, a .zip or a folder/.")
        if is_folder:
            _check_folder(target, name)
        else:
            _check_file(target, name)
            output = _PACKAGE if form == "scorm" else _PAGE
            output.check(target, force=force)
        if name is not None:
            name = name.removesuffix(".html")
        return cls(target, form, name, force)

    def named(self, usual_name: str) -> "Destination":
        """The same place, with a name for a page in a folder. Raises if that name is taken."""
        if self.form != "folder":
            return self
        named = replace(self, name=self.name or usual_name)
        if self.path.is_dir():
            _PAGE.check(named._page_path, force=self.force)
        return named

    def write(self, page: str, beside: Mapping[str, str]) -> Path:
        """Write the page and the files that go beside it, and return the path to open."""
        if self.form == "scorm":
            _PACKAGE.write(self.path, _zipped({**beside, "index.html": page}), force=self.force)
            return self.path
        if self.form == "folder":
            for name, text in beside.items():
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                write_whole(self.path / name, text.encode())
        _PAGE.write(self._page_path, page.encode(), force=self.force)
        return self._page_path

    @property
    def _page_path(self) -> Path:
        return self.path / f"{self.name}.html" if self.form == "folder" else self.path


def _check_folder(target: Path, name: str | None) -> None:
    if target.is_file():
        raise ValueError(f"{target} is a file, not a folder.")
    if name is not None and not re.fullmatch(r"\w[\w .-]{0,99}", name):
        raise ValueError(f"A page's name takes letters, digits, spaces and -_. not {name!r}.")


def _check_file(target: Path, name: str | None) -> None:
    if not target.parent.is_dir():
        raise ValueError(f"Cannot export to {target}: its folder does not exist.")
    if name is not None:
        raise ValueError(f"A name is for a page in a folder, and {target.name} is a file.")


def _zipped(files: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()
