"""The widget libraries' own scripts, as they are installed. static/widgets.js runs them."""

import importlib.util
from pathlib import Path

_SCRIPTS = {
    "@jupyter-widgets/base": ("widgetsnbextension", "static/extension.js"),
    "anywidget": ("anywidget", "nbextension/index.js"),
    "ipycanvas": ("ipycanvas", "nbextension/static/index.js"),
}


def front_ends() -> dict[str, bytes]:
    """Each script, by the name that its models go by."""
    return {
        name: (folder_of(library) / path).read_bytes() for name, (library, path) in _SCRIPTS.items()
    }


def folder_of(library: str) -> Path:
    """Where a library is installed: its folder, or its file if it is only one."""
    spec = importlib.util.find_spec(library)
    if spec is None or spec.origin is None:
        raise ImportError(f"This needs {library}. Install puzzles_widgets again.")
    return Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
