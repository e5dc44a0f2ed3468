"""A JupyterLite site that holds this package, and asks no other host for anything."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import nbformat

from tests.browser import harness

ROOT = Path(__file__).parents[2]
WHEELS = ROOT / ".ci" / "wheels"
KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel"


def missing():
    """What to do before a site can be built, if anything."""
    if not all(map(find_spec, ["jupyterlite_core", "jupyterlite_pyodide_kernel", "hatchling"])):
        return "Install jupyterlite-core, jupyterlite-pyodide-kernel and hatchling."
    if not Path(os.environ.get("PUZZLES_WIDGETS_RUNTIME", ""), "pyodide.mjs").exists():
        return "Set PUZZLES_WIDGETS_RUNTIME to a folder with the files of npm's pyodide package."
    if not any(WHEELS.glob("micropip-*.whl")):
        return "Run `python .ci/fetch_lite_wheels.py`."
    return None


def build(folder, *cells):
    """Builds a site with the cells as lesson.ipynb, and returns the folder to serve."""
    site = folder / "site"
    shutil.copytree(WHEELS, site / "pypi")
    _run(ROOT, "hatchling", "build", "--target=wheel", f"--directory={site / 'files'}")
    _add_pyodide(site / "static" / "pyodide")
    settings = {
        "exposeAppInBrowser": True,
        "disabledExtensions": ["@jupyter/nbgrader"],
        "litePluginSettings": {KERNEL: {"disablePyPIFallback": True}},
    }
    config = {"jupyter-lite-schema-version": 0, "jupyter-config-data": settings}
    (site / "jupyter-lite.json").write_text(json.dumps(config))
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    notebook.metadata.kernelspec = {"name": "python", "display_name": "Python"}
    nbformat.write(notebook, site / "files" / "lesson.ipynb")
    _run(
        site, "jupyterlite_core", "build", "--output-dir=../public", "--apps=lab", "--no-sourcemaps"
    )
    return folder / "public"


def serving(public):
    port = harness.free_port()
    command = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", str(port)]
    return harness.running(command, port, public, os.environ)


def _add_pyodide(folder):
    """Its lock file lists packages that npm leaves out. With only micropip, the rest are sought."""
    shutil.copytree(os.environ["PUZZLES_WIDGETS_RUNTIME"], folder)
    wheel = Path(shutil.copy(next(WHEELS.glob("micropip-*.whl")), folder))
    lock = json.loads((folder / "pyodide-lock.json").read_text())
    ours = {"file_name": wheel.name, "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest()}
    lock["packages"] = {"micropip": lock["packages"]["micropip"] | ours}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))


def _run(folder, *arguments):
    command = [sys.executable, "-m", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
