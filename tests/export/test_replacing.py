"""An export replaces only an earlier one."""

import zipfile
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.cli import main
from puzzles_widgets.export import runtime


def export(path, *flags):
    main(["export", path, "--game=memory", *flags])


def test_a_deck_is_not_replaced_by_its_own_export():
    with zipfile.ZipFile("animals.zip", "w") as archive:
        archive.writestr("animals.csv", "dog,Hund\ncat,Katze\n")
    before = Path("animals.zip").read_bytes()
    with pytest.raises(SystemExit, match=r"animals.zip was left alone.*--force"):
        export("animals.zip", "--deck=animals.zip")
    assert Path("animals.zip").read_bytes() == before


def test_somebody_elses_course_is_not_replaced():
    with zipfile.ZipFile("course.zip", "w") as archive:
        archive.writestr("imsmanifest.xml", '<manifest identifier="fractions"/>')
    with pytest.raises(SystemExit, match="is not an exported course"):
        export("course.zip")


@pytest.mark.parametrize(
    ("path", "file"), [("index.html", "index.html"), ("a.zip", "a.zip"), (".", "memory.html")]
)
def test_a_users_file_is_refused_before_the_download_and_replaced_by_force(path, file, monkeypatch):
    Path(file).write_text("My work")
    with monkeypatch.context() as patch:
        patch.setenv(runtime.FOLDER_VARIABLE, "nothing-here")
        with pytest.raises(SystemExit, match=f"{file} was left alone"):
            export(path)
    assert [(each.name, each.read_text()) for each in Path().iterdir()] == [(file, "My work")]
    export(path, "--force", "--pairs=2")
    forced = Path(file).read_bytes()
    export(path, "--pairs=3")
    assert Path(file).read_bytes() not in (b"My work", forced)


def test_python_keeps_the_same_rule(drive):
    widget = drive(pw.Memory(pairs=2)).widget
    Path("index.html").write_text("My site")
    with pytest.raises(FileExistsError, match="force=True"):
        pw.export(widget, "index.html")
    assert "<!doctype" in pw.export(widget, "index.html", force=True).read_text("utf-8")
