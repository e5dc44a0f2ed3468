import io
import tempfile
import zipfile
from pathlib import Path

import pytest

from tests.arena.submissions.test_submissions import zipped


@pytest.fixture
def as_zip(tmp_path):
    def write(files):
        path = tmp_path / "class.zip"
        path.write_bytes(files if isinstance(files, bytes) else zipped(files))
        return path

    return write


@pytest.fixture(params=["zip", "folder", "wrapped zip", "zip in a folder"])
def export(request, tmp_path, as_zip):
    def write(files):
        if request.param == "zip":
            return as_zip(files)
        if request.param == "zip in a folder":
            return as_zip(files).parent
        if request.param == "wrapped zip":
            litter = {"__MACOSX/week 1/._a.py": "\0", ".DS_Store": "", "week 1/": ""}
            return as_zip({f"week 1/{name}": files[name] for name in files} | litter)
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(folder)
        return folder

    return write
