"""What a browser loads: the HTML, our scripts, Voila's front end and the widgets' extensions."""

import gzip
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jupyterlab_server.config import get_federated_extensions
from voila.utils import get_page_config

from ._bundle import START, UNUSED_LIBRARIES, UNUSED_PLUGINS, bundle
from ._games import Games
from ._protocol import GAME_BOX_ID
from ._templates import STATIC, sample_of, templates
from ._terminal import CommandError

CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
EXTENSIONS = (
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
    "anywidget",
    "ipycanvas",
)


class Pages:
    """The templates, and a fixed list of files, so that nothing in a request is used as a path."""

    def __init__(self, voila: Any, games: Games) -> None:
        installed = get_federated_extensions(voila.labextensions_path)
        if missing := [name for name in EXTENSIONS if name not in installed]:
            raise CommandError(f"This Python lacks the Jupyter extension {missing[0]}.")
        folders = [("page", STATIC), *(("voila", path) for path in reversed(voila.static_paths))]
        folders += [(f"extensions/{name}", installed[name]["ext_path"]) for name in EXTENSIONS]
        self._files = dict(file for name, path in folders for file in _files_in(name, Path(path)))
        # Their address changes whenever a file does, so browsers may keep each for good.
        stamps = [(name, path.stat().st_mtime) for name, path in sorted(self._files.items())]
        self._bundle = bundle(self._files)
        version = hashlib.sha256(repr(stamps).encode() + self._bundle).hexdigest()[:12]
        self._templates = templates()
        self._templates.globals.update(
            static=f"static/{version}",
            config={
                "federated_extensions": _extensions_of(voila),
                "unusedLibraries": UNUSED_LIBRARIES,
                "unusedPlugins": UNUSED_PLUGINS,
            },
            box_id=GAME_BOX_ID,
            games=games,
            pictures={name: sample_of(game) for name, game in games.items()},  # drawn once
        )

    def render(self, template: str, **context: object) -> str:
        return self._templates.get_template(template).render(context)

    def read(self, name: str, *, is_zipped: bool) -> bytes | None:
        if name not in self._files:
            return None
        content = self._bundle if name == START else _read(self._files[name])
        return _zipped(content) if is_zipped else content


def _extensions_of(voila: Any) -> list[dict[str, str]]:
    usual = get_page_config("/", {}, voila.log, voila.voila_configuration)
    wanted = (e for e in usual["federated_extensions"] if e["name"] in EXTENSIONS)
    return [{key: e[key] for key in ("name", "load", "extension") if key in e} for e in wanted]


def _files_in(name: str, folder: Path) -> Iterator[tuple[str, Path]]:
    for path in folder.rglob("*"):
        if path.suffix in CONTENT_TYPES and path.is_file():
            yield f"{name}/{path.relative_to(folder).as_posix()}", path


_read = cache(Path.read_bytes)


@cache
def _zipped(content: bytes) -> bytes:
    """A class fetches each file at the same moment, over one wireless network."""
    return gzip.compress(content, 6)
