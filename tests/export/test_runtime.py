"""What a page's runtime holds, and getting Pyodide from a server on this machine."""

import ast
import importlib.util
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pooch
import pytest

from puzzles_widgets.export import runtime
from puzzles_widgets.export.notices import notices
from puzzles_widgets.export.runtime import pyodide_folder


@pytest.fixture
def source(small_pyodide, tmp_path, monkeypatch):
    """The served folder, and the paths that were asked for."""
    asked = []
    folder = shutil.copytree(small_pyodide, tmp_path / "source")

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(runtime, "SOURCE", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv(runtime.FOLDER_VARIABLE)
        yield folder, asked
        server.shutdown()


def test_the_first_export_downloads_with_a_progress_bar_and_later_ones_do_not(source, capsys):
    _, asked = source
    folder = pyodide_folder(None)
    assert sorted(asked) == sorted(f"/{name}" for name in runtime.HASHES)
    assert "100%" in capsys.readouterr().err
    assert pyodide_folder(None) == folder
    assert len(asked) == len(runtime.HASHES)


def test_a_damaged_cache_is_mended(source):
    wasm = pyodide_folder(None) / "pyodide.asm.wasm"
    wasm.write_bytes(b"half")
    pyodide_folder(None)
    assert wasm.read_bytes() == b"pyodide.asm.wasm"


def test_a_download_with_the_wrong_hash_is_not_kept(source, tmp_path):
    (source[0] / "pyodide.asm.wasm").write_bytes(b"something else")
    with pytest.raises(OSError, match=r"pyodide\.asm\.wasm.*arrived damaged"):
        pyodide_folder(None)
    assert not [*tmp_path.glob("cache/*/*.wasm")]


def test_a_source_that_fails_points_to_the_offline_way(source):
    (source[0] / "pyodide.mjs").unlink()
    with pytest.raises(OSError, match=r"error 404.*--runtime DIR"):
        pyodide_folder(None)


def test_a_named_folder_is_filled_once_and_then_needs_no_source(source, tmp_path):
    pyodide_folder(tmp_path / "stick")
    shutil.rmtree(source[0])
    assert pyodide_folder(tmp_path / "stick") == tmp_path / "stick"


def test_another_versions_files_are_refused_and_left_alone(source):
    (script := source[0] / "pyodide.mjs").write_text("older")
    with pytest.raises(ValueError, match=f"not from Pyodide {runtime.PYODIDE_VERSION}"):
        pyodide_folder(source[0])
    assert script.read_text() == "older"


def test_a_page_carries_no_server_grader_or_exporter():
    names = [Path(name) for name in runtime.installed_files() if name.startswith("puzzles_widgets")]
    assert {name.parts[1] for name in names}.isdisjoint({"arena", "cli", "rl", "server"})
    assert Path("puzzles_widgets/export/page.py") not in names
    package = Path(runtime.__file__).parents[1]
    assert [name for name in runtime.LEFT_OUT if not (package / name).exists()] == []


def test_no_module_in_a_page_imports_one_that_was_left_out():
    """The arena has a stand-in, and so has `pw.export`."""
    left_out = {
        "puzzles_widgets." + n.removesuffix(".py").replace("/", ".") for n in runtime.LEFT_OUT
    }
    prefixes = tuple(f"{module}." for module in left_out - {"puzzles_widgets.arena"})
    importers = set()
    for name, source in runtime.installed_files().items():
        if not (name.startswith("puzzles_widgets") and name.endswith(".py")):
            continue
        package = ".".join(Path(name).parent.parts)
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ImportFrom):
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                if any(f"{base}.{alias.name}.".startswith(prefixes) for alias in node.names):
                    importers.add(name)
    assert importers == {
        "puzzles_widgets/export/__init__.py",
        "puzzles_widgets/decks/deck.py",  # only in a notebook
        "puzzles_widgets/memory/ui/deck_field.py",  # only for an upload or a paste
    }


def test_the_notices_cover_what_is_bundled():
    titles = " ".join(notices().split("=" * 72)[1::2])
    scripts = "jquery", "backbone", "nouislider", "roughjs", "Lumino", "widgetsnbextension"
    for name in *runtime.LIBRARIES, *scripts, "Pyodide", "Python", "puzzles-widgets":
        assert name in titles
    assert f"Pyodide {runtime.PYODIDE_VERSION}, under the Mozilla" in notices()
