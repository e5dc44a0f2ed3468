import hashlib
import io
import json
import sys
import zipfile

import pytest

from puzzles_widgets.decks.maths import typesetting
from puzzles_widgets.export import runtime as runtime_module


@pytest.fixture(scope="session")
def small_pyodide(tmp_path_factory):
    """Files that have Pyodide's names and shapes, for tests that start no browser."""
    folder = tmp_path_factory.mktemp("pyodide")
    with zipfile.ZipFile(library := io.BytesIO(), "w") as archive:
        archive.writestr("this.py", "")
    lock = json.dumps({"info": {}}).encode()
    contents = {"python_stdlib.zip": library.getvalue(), "pyodide-lock.json": lock}
    for name in runtime_module.HASHES:
        (folder / name).write_bytes(contents.get(name, name.encode()))
    return folder


@pytest.fixture(autouse=True)
def runtime(small_pyodide, monkeypatch, tmp_path):
    hashes = {f.name: hashlib.sha256(f.read_bytes()).hexdigest() for f in small_pyodide.iterdir()}
    monkeypatch.setattr(runtime_module, "HASHES", hashes)
    monkeypatch.setattr(runtime_module, "SOURCE", "http://127.0.0.1:9/")
    monkeypatch.setenv(runtime_module.FOLDER_VARIABLE, str(small_pyodide))
    monkeypatch.setattr(typesetting, "_remembered", {})  # reading a page adds to it
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def own_file(tmp_path, monkeypatch):
    """Writes a teacher's file where it can be imported, and forgets it after the test."""
    monkeypatch.syspath_prepend(tmp_path)
    names = []

    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        names.append(name.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
        return tmp_path / name

    yield write
    for name in names:
        sys.modules.pop(name, None)
