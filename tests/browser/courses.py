"""Course platforms for the tests: a page with an API, round the frame of index.html."""

import shutil
import zipfile
from pathlib import Path

from tests.browser.exports import export, folder_in

FRAME = '<iframe src="index.html" style="width: 100%; height: 760px; border: 0"></iframe>'
SCORM_AGAIN = """
<script src="scorm12.js"></script>
<script>
  window.API = new Scorm12API({ logLevel: 5 });
  API.loadFromJSON({ core: { student_id: "7", credit: "credit", lesson_status: "not attempted" } });
  window.calls = [];
  for (const name of ["LMSSetValue", "LMSCommit", "LMSFinish"]) {
    const call = API[name];
    API[name] = (...given) => (calls.push([name, call.apply(API, given)]), calls.at(-1)[1]);
  }
</script>
"""


def add_platforms(folder):
    """Writes moodle.html and scorm-again.html."""
    shutil.copy(Path(__file__).with_name("moodle.js"), folder)
    shutil.copy(folder_in("SCORM_AGAIN") / "dist/scorm12.js", folder)
    (folder / "moodle.html").write_text(f'<script src="moodle.js"></script>{FRAME}')
    (folder / "scorm-again.html").write_text(SCORM_AGAIN + FRAME)


def install_course(folder, *flags):
    export(folder / "course.zip", *flags)
    with zipfile.ZipFile(folder / "course.zip") as package:
        package.extractall(folder)
    add_platforms(folder)


def reload_frame(page):
    frame = page.frames[1]
    with frame.expect_navigation():
        frame.evaluate("location.reload()")
    return frame


def on_moodle(page):
    """The status and the score that its server has."""
    return tuple(page.evaluate("[stored().lesson_status, stored()['score.raw']]"))
