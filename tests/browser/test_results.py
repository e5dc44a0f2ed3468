"""A course's result and time, from the page's own scripts, with no Python to start."""

import json
from pathlib import Path

import pytest

from puzzles_widgets.export.page import _joined
from puzzles_widgets.ui.browser import static
from tests.browser.courses import add_platforms, on_moodle, reload_frame
from tests.browser.exports import hosting

PAGE = """<script>
const exported = {exported};
{scripts}
const course = new Course(new Words({{ translations: {{}} }}), (text) => (window.said = text));
</script>"""
SENT = "Your result was sent."
KEPT = "so this browser keeps it"


class Pupil:
    def __init__(self, page, url):
        self.page = page
        self.url = url

    def launch(self, query="", platform="moodle"):
        self.page.goto(f"{self.url}/{platform}.html?{query}")
        return self.said

    def finish(self, percentage):
        self.page.frames[1].evaluate("(percentage) => course.finish(percentage)", percentage)
        return self.said

    def finish_offline(self, percentage):
        self.page.evaluate("isDown = true")
        said = self.finish(percentage)
        self.page.evaluate("isDown = false")
        return said

    def reload(self):
        reload_frame(self.page)
        return self.said

    def leave(self):
        with self.page.frames[1].expect_navigation():
            self.page.evaluate("document.querySelector('iframe').src = 'about:blank'")

    @property
    def said(self):
        return self.page.frames[1].evaluate("said")

    @property
    def stored(self):
        return on_moodle(self.page)


@pytest.fixture
def set_lesson(tmp_path):
    def write(lesson="a", pass_mark=None):
        scripts = static("words.js", "storage.js") + _joined("storage.js", "scorm.js", "course.js")
        exported = json.dumps({"id": lesson, "passMark": pass_mark})
        page = PAGE.format(exported=exported, scripts=scripts)
        (tmp_path / "index.html").write_text(page, encoding="utf-8")

    return write


@pytest.fixture
def pupil(page, tmp_path, set_lesson):
    add_platforms(tmp_path)
    set_lesson()
    page.context.route("**/index.html", lambda route: route.fulfill(path=tmp_path / "index.html"))
    with hosting(tmp_path) as (url, _):
        yield Pupil(page, url)


def test_the_best_score_is_sent_and_read_back(pupil):
    assert pupil.launch() == ""
    assert pupil.stored == ("incomplete", "")
    assert pupil.finish(66.7) == f"You scored 67%. {SENT}"
    assert pupil.finish(53) == "You scored 53%. Your best score is 67%."
    assert pupil.stored == ("completed", "67")
    assert pupil.launch() == (
        "This visit is not graded. Your best score is 67%. You have completed this activity."
    )
    assert pupil.launch("new") == ""
    assert pupil.stored == ("incomplete", "")


@pytest.mark.parametrize(("percentage", "score"), [(80, "80"), (0, "0"), (None, "")])
def test_a_refused_result_is_sent_by_a_later_launch(pupil, percentage, score):
    pupil.launch()
    assert KEPT in pupil.finish_offline(percentage)
    assert KEPT in pupil.launch("down")
    assert pupil.stored == ("incomplete", "")
    assert SENT in pupil.launch()
    assert pupil.stored == ("completed", score)
    assert KEPT not in pupil.launch()


def test_nothing_is_called_sent_once_a_launch_has_lost_a_value(pupil):
    pupil.launch()
    pupil.finish_offline(60)
    for said in pupil.finish(60), pupil.reload(), pupil.finish(90), pupil.reload():
        assert KEPT in said
        assert SENT not in said
        assert "completed" not in said
    assert pupil.stored == ("incomplete", "90")
    assert SENT in pupil.launch()
    assert pupil.stored == ("completed", "90")


def test_a_result_that_a_platform_took_and_lost_is_sent_again(pupil):
    pupil.launch()
    assert SENT in pupil.finish(70)
    pupil.reload()
    pupil.leave()
    pupil.page.evaluate("forget()")
    pupil.launch()
    assert pupil.stored == ("completed", "70")


def test_a_better_score_in_review_mode_waits_for_a_new_attempt(pupil):
    pupil.launch()
    pupil.finish(40)
    pupil.launch()
    for said in pupil.finish(90), pupil.reload(), pupil.launch():
        assert "not graded" in said
        assert KEPT in said
        assert SENT not in said
    assert pupil.stored == ("completed", "40")
    assert SENT in pupil.launch("new")
    assert pupil.stored == ("completed", "90")


def test_a_kept_result_is_one_pupils_in_one_lesson(pupil, set_lesson):
    pupil.launch()
    pupil.finish_offline(80)
    assert pupil.launch("pupil=8") == ""
    assert pupil.stored == ("incomplete", "")
    set_lesson("b")
    assert pupil.launch() == ""
    assert pupil.stored == ("incomplete", "")


def test_an_older_launch_sends_no_worse_score_over_a_better(pupil):
    pupil.launch()
    newer = Pupil(pupil.page.context.new_page(), pupil.url)
    newer.launch()
    newer.finish(90)
    newer.launch()
    pupil.finish(30)
    pupil.page.wait_for_function("stored()['score.raw'] === '90'")
    assert "Your best score is 90%" in pupil.said


def test_a_browser_that_can_keep_nothing_does_not_say_that_it_has(pupil):
    forbid = "if (window !== top) Object.defineProperty(window, 'localStorage', { get() { no; } })"
    pupil.page.add_init_script(forbid)
    pupil.launch()
    assert pupil.finish_offline(80).endswith("did not take your result. Tell your teacher.")


def test_a_result_that_was_kept_in_version_1_is_sent(pupil):
    pupil.launch()
    kept = json.loads((Path(__file__).parent / "kept/result-version-1.json").read_text())
    pupil.page.evaluate("(kept) => Object.assign(localStorage, kept)", kept)
    assert SENT in pupil.launch()
    assert pupil.stored == ("completed", "80")


@pytest.mark.parametrize("text", ["{", "7", '{"score": "many"}'])
def test_a_damaged_record_is_passed_over(pupil, text):
    pupil.launch()
    pupil.page.evaluate("(text) => localStorage.setItem('puzzles-widgets-result:a:7', text)", text)
    assert pupil.launch() == ""
    pupil.finish(50)
    assert pupil.stored == ("completed", "50")


@pytest.mark.parametrize(("ours", "query"), [(70, "mastery=70"), (70, ""), (50, "mastery=70")])
def test_the_pass_mark_says_passed_or_failed(pupil, set_lesson, ours, query):
    set_lesson(pass_mark=ours)
    assert pupil.launch(query) == "The pass mark is 70%."
    assert pupil.finish(69) == f"You scored 69%. {SENT} The pass mark is 70%."
    assert pupil.stored == ("failed", "69")
    assert pupil.finish(69.5) == f"You scored 70%. {SENT} You have passed."
    pupil.finish(10)
    pupil.leave()
    assert pupil.stored == ("passed", "70")


def test_a_pass_that_arrived_without_its_status_is_still_owed(pupil):
    pupil.launch("mastery=70")
    pupil.finish(50)
    pupil.finish_offline(80)
    pupil.finish(90)
    assert KEPT in pupil.launch("mastery=70")
    assert pupil.stored == ("failed", "90")
    pupil.launch("mastery=70&new")
    assert pupil.stored == ("passed", "90")


def spend(pupil, *seconds):
    """Stays for each of these times, with a reload of the frame between them."""
    for number, time in enumerate(seconds):
        if number:
            pupil.reload()
        pupil.page.frames[1].evaluate("(seconds) => (now += 1000 * seconds)", time)
    pupil.leave()


MANUAL_CLOCK = "window.now = 0; performance.now = () => now"


def test_moodle_gets_the_time_of_every_load_of_the_frame(pupil):
    pupil.page.add_init_script(MANUAL_CLOCK)
    pupil.launch()
    spend(pupil, 12, 2)
    assert pupil.page.evaluate("stored().total_time") == 14
    pupil.launch()
    spend(pupil, 3600, 1, 5)
    assert pupil.page.evaluate("stored().total_time") == 3620


def test_scorm_again_gets_the_time_and_the_result_after_a_reload(pupil):
    pupil.page.add_init_script(MANUAL_CLOCK)
    pupil.launch(platform="scorm-again")
    pupil.page.frames[1].evaluate("now += 12000")
    pupil.reload()
    assert SENT in pupil.finish(80)
    spend(pupil, 2)
    core = pupil.page.evaluate("API.renderCMIToJSONObject().cmi.core")
    assert (core["session_time"], core["score"]["raw"]) == ("00:00:14", "80")
