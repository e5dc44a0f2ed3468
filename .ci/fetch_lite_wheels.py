"""Fills .ci/wheels with the libraries that the JupyterLite test installs in the browser.

npm's Pyodide comes without packages, so they are taken from pip's index.
"""

import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parents[1]
WHEELS = ROOT / ".ci" / "wheels"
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


if __name__ == "__main__":
    shutil.rmtree(WHEELS, ignore_errors=True)
    WHEELS.mkdir()
    write_empty_pillow()
    wanted = [ROOT, *FOR_THE_KERNEL, *(f"{name}=={version(name)}" for name in WITH_SCRIPTS)]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", *PYODIDE]
    subprocess.run([*pip, f"--find-links={WHEELS}", f"--dest={WHEELS}", *wanted], check=True)
