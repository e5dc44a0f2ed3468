"""Voila's front end as one script, without the parts of JupyterLab that no game shows.

webpack fetches each chunk of a program by itself, unless the chunk has already been run. So a chunk
that is missed here costs a page one more request, and nothing else.
"""

import re
from collections.abc import Mapping
from pathlib import Path

START = "voila/voila.js"

UNUSED_PLUGINS = r"^@jupyterlab/(?!rendermime).*-extension$"
UNUSED_LIBRARIES = (
    "@jupyterlab/apputils",
    "@jupyterlab/codemirror",
    "@jupyterlab/console",
    "@jupyterlab/docregistry",
    "@jupyterlab/logconsole",
    "@jupyterlab/mainmenu",
    "@jupyterlab/notebook",
    "@jupyterlab/outputarea",
    "@jupyterlab/settingregistry",
    "@jupyterlab/ui-components",
    "@lumino/datagrid",
    "react",
    "react-dom",
    "style-mod",
)
"""front-end.js has stand-ins for these, and for the plugins."""

# Not those of Voila's own extension, which are mostly spare copies of the others' libraries.
_EXTENSIONS_CHUNK = re.compile(r"extensions/(?!@voila).+/static/\d+\.\w+\.js")
# A library's name, its version, and the code that loads its chunks.
_LIBRARY = re.compile(r'\("([^"]+)","\d[^"]*",(.+?)\.then')
_LOADED_CHUNK = re.compile(r"\.e\((\d+)\)")


def bundle(files: Mapping[str, Path]) -> bytes:
    """The chunks that every page needs, and then the script that starts Voila."""
    start = files[START].read_text("utf-8")
    loading = [start.partition(".then")[0]]  # of Voila's own chunks
    loading += [code for name, code in _LIBRARY.findall(start) if _is_used(name)]
    voilas = {f"voila/{number}.voila.js" for number in _LOADED_CHUNK.findall("".join(loading))}
    chunks = [name for name in sorted(files) if name in voilas or _EXTENSIONS_CHUNK.fullmatch(name)]
    # With a semicolon first, no chunk's "use strict" applies to the others.
    return b"".join(b";%s\n" % files[name].read_bytes() for name in (*chunks, START))


def _is_used(name: str) -> bool:
    return not (name in UNUSED_LIBRARIES or re.match(UNUSED_PLUGINS, name))
