"""Fills .ci/wheels with the libraries that the JupyterLite test installs in the browser.

npm's Pyodide comes without packages, so they are taken from pip's index.
"""

import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import requires, version
from pathlib import Path

from packaging.requirements import Requirement

WHEELS = Path(__file__).with_name("wheels")
PYODIDE = "--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32", "--only-binary=:all:"
FOR_THE_KERNEL = "micropip", "ipython", "jedi"
# The site takes these libraries' scripts from this environment, so their versions must agree.
WITH_SCRIPTS = "anywidget", "ipycanvas", "ipywidgets"


def write_empty_pillow():
    """ipycanvas imports Pillow, which only Pyodide's full distribution has. We use none of it."""
    files = {
        "PIL/__init__.py": "",
        "PIL/Image.py": "",
        "pillow-99.dist-info/METADATA": "Metadata-Version: 2.1\nName: pillow\nVersion: 99\n",
        "pillow-99.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        "pillow-99.dist-info/RECORD": "",
    }
    with zipfile.ZipFile(WHEELS / "pillow-99-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)


def needed_in_a_browser():
    """Our own dependencies. pip would read their markers for this machine."""
    for requirement in map(Requirement, requires("puzzles-widgets")):
        marker = requirement.marker
        if marker is None or marker.evaluate({"sys_platform": "emscripten", "extra": ""}):
            yield f"{requirement.name}{requirement.specifier}"


if __name__ == "__main__":
    shutil.rmtree(WHEELS, ignore_errors=True)
    WHEELS.mkdir()
    write_empty_pillow()
    pinned = [f"{name}=={version(name)}" for name in WITH_SCRIPTS]
    wanted = [*needed_in_a_browser(), *FOR_THE_KERNEL, *pinned]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", *PYODIDE]
    subprocess.run([*pip, f"--find-links={WHEELS}", f"--dest={WHEELS}", *wanted], check=True)
