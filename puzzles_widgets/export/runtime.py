"""The runtime that every exported page needs: Pyodide, our package and the widget libraries."""

import base64
import gzip
import hashlib
import importlib
import json
import os
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from puzzles_widgets.hosting.front_ends import folder_of, front_ends

PYODIDE_VERSION = "314.0.8"
SOURCE = f"https://cdn.jsdelivr.net/npm/pyodide@{PYODIDE_VERSION}/"
HASHES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}
FOLDER_VARIABLE = "PUZZLES_WIDGETS_RUNTIME"
LIBRARIES = (
    "anywidget",
    "comm",
    "ipycanvas",
    "ipywidgets",
    "traitlets",
    "typing_extensions",
    "cloudpickle",  # for a game's file that imports check_game
)
"""The libraries in a page. They are taken from this Python, so it behaves as its notebook did."""

LEFT_OUT = (
    "__main__.py",
    "arena",
    "cli",
    "deck_editor",
    "rl",
    "server",
    "export/destination.py",
    "export/notices.py",
    "export/own_code.py",
    "export/page.py",
    "export/runtime.py",
    "hosting/front_ends.py",
    "hosting/links.py",
    "hosting/templates.py",
    "hosting/errors.py",
    "language/__main__.py",
    "language/updating.py",
)
"""The folders and files of our package that a page cannot use."""

_PACKAGE = Path(__file__).parents[1]
_PIECE_BYTES = 900_000  # small enough to move a progress bar, and a whole number of base64 groups


@dataclass(frozen=True)
class Runtime:
    """Scripts that hand the runtime to a page piece by piece, and a name for their contents."""

    scripts: tuple[str, ...]
    digest: str


def pyodide_folder(folder: str | os.PathLike[str] | None) -> Path:
    """A folder with Pyodide's files, all checked. Any that are missing are downloaded first."""
    import pooch

    given = folder or os.environ.get(FOLDER_VARIABLE)
    if given:
        home = Path(given).expanduser()
    else:
        home = pooch.os_cache("puzzles-widgets") / PYODIDE_VERSION
    for name, digest in HASHES.items():
        if (home / name).is_file() and pooch.file_hash(str(home / name)) == digest:
            continue
        if given and (home / name).exists():  # not ours to replace
            raise ValueError(
                f"{home / name} is damaged, or is not from Pyodide {PYODIDE_VERSION}. "
                "Delete it, or name another folder for the runtime."
            )
        try:
            pooch.retrieve(SOURCE + name, digest, name, home, progressbar=True)
        except (OSError, ValueError) as error:
            reason = _cause_of(error)
            raise OSError(
                f"Cannot download Pyodide's {name} from {SOURCE}: {reason}. Try again, or export "
                "once with --runtime DIR on a machine that is online, and copy that folder here."
            ) from error
    return home


def _cause_of(error: OSError | ValueError) -> str:
    """Why a download failed."""
    if isinstance(error, ValueError):
        return "it arrived damaged"
    response = getattr(error, "response", None)
    if response is not None:
        return f"error {response.status_code}"
    return error.strerror or "there is no connection"


@cache
def runtime_in(pyodide: Path) -> Runtime:
    """The runtime, from a folder that has been checked."""
    with zipfile.ZipFile(pyodide / "python_stdlib.zip") as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        standard = {name: archive.read(name) for name in names}
    info = json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"]
    # Loose files, as zipimport compiles each module twice.
    python = standard | installed_files()
    loader = {name: (pyodide / name).read_bytes() for name in ("pyodide.mjs", "pyodide.asm.mjs")}
    loader["pyodide-lock.json"] = json.dumps({"info": info, "packages": {}}).encode()
    scripts = [
        *pieces("wasm", (pyodide / "pyodide.asm.wasm").read_bytes()),
        *pieces("loader", _archive(loader)),
        *pieces("python", _archive(python)),
        *pieces("frontEnd", _archive(front_ends())),
    ]
    digest = hashlib.sha256("".join(scripts).encode()).hexdigest()
    return Runtime(tuple(scripts), digest[:12])


def pieces(part: str, data: bytes) -> Iterator[str]:
    """Scripts that each add to a part. A page may load a script from file://, but fetch nothing."""
    packed = gzip.compress(data, 6, mtime=0)
    for start in range(0, len(packed), _PIECE_BYTES):
        piece = base64.b64encode(packed[start : start + _PIECE_BYTES]).decode()
        yield f'addPiece("{part}", "{piece}");'


def installed_files() -> dict[str, bytes]:
    """What a page has of our package and the libraries, by the paths that it imports them from."""
    files: dict[str, bytes] = {}
    for library in LIBRARIES:
        files |= _library_files(library)
    files["anywidget/_version.py"] = _anywidget_version().encode()
    return files | _package_files()


def _library_files(library: str) -> dict[str, bytes]:
    found = folder_of(library)
    paths = sorted(found.rglob("*.py")) if found.is_dir() else [found]
    files = {}
    for path in paths:
        name = path.relative_to(found.parent)
        if "tests" not in name.parts:
            files[name.as_posix()] = path.read_bytes()
    return files


def _package_files() -> dict[str, bytes]:
    patterns = ("*.py", "*.po", "*.jsonl", "*.bin", "ui/static/*")
    paths = sorted(path for pattern in patterns for path in _PACKAGE.rglob(pattern))
    left_out = {_PACKAGE / name for name in LEFT_OUT}
    return {
        path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes()
        for path in paths
        if left_out.isdisjoint([path, *path.parents])
    }


def _anywidget_version() -> str:
    """A module that states anywidget's version. Its own looks that up, which is slow in a page."""
    module = importlib.import_module("anywidget._version")
    return "\n".join(
        f"{name} = {value!r}"
        for name, value in vars(module).items()
        if "version" in name.lower() and type(value) is str
    )


def _archive(files: Mapping[str, bytes]) -> bytes:
    """A line of JSON with each file's size, and then the files. archive.js reads it."""
    index = json.dumps([(name, len(data)) for name, data in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])
