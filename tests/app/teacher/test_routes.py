"""Who may ask what of a server that keeps records."""

import contextlib
import json
import re
import secrets
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from tornado.httpclient import HTTPClientError

from puzzles_widgets.app import main
from puzzles_widgets.app._records import Lesson, Records
from puzzles_widgets.app.teacher._reporter import Reporter, ReportFailure
from puzzles_widgets.app.teacher._reports import Briefing, Reports
from tests.app.visitor import KEY, SERVE, TOKEN, ask, run, talk
from tests.browser import harness

FLAGS = f"--token={TOKEN}", "--records=records", "--max-visitors=1"


def teachers_token(server):
    return re.search(r"/teacher\?token=(\w+)", (server.folder / ".server.log").read_text())[1]


def name(server, text, headers=None):
    """The headers of a pupil who has given a name, and the server's answer."""
    headers = headers or KEY | {"Cookie": f"puzzles-widgets-device={secrets.token_hex(16)}"}
    return headers, ask(server, f"/name?{urlencode({'name': text})}", "PUT", headers)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with harness.serving(tmp_path_factory.mktemp("class"), *SERVE, *FLAGS) as running:
        yield running


@pytest.fixture(scope="module")
def teacher(server):
    """The headers of a browser that has opened the teacher's link."""
    first = ask(server, f"/teacher?token={teachers_token(server)}", headers={})
    second = ask(server, f"/{first.headers['Location']}", headers={})
    assert second.headers["Location"] == "./"
    return {"Cookie": second.headers["Set-Cookie"].partition(";")[0]}


def test_the_pupils_token_opens_nothing_of_the_teachers(server, teacher):
    visit = json.loads(ask(server, "/teacher/set?game=memory", "PUT", teacher).body)["id"]
    gets = ["/", "/projector", "/live", "/results.csv", "/set?game=memory", "/replay?id=1"]
    requests = [("GET", path) for path in (*gets, f"/api/kernels/{visit}", f"?token={TOKEN}", "")]
    requests += [
        ("PUT", p) for p in ("/pairs", "/lessons", "/lessons/1/missed", "/pupils/a", "/set")
    ]
    requests += [("DELETE", path) for path in ("/lessons/1", "/pupils/a", f"/visits/{visit}")]
    foreign = teacher | KEY | {"Origin": "http://127.0.0.1:1"}
    for headers in {}, KEY, foreign:
        statuses = {ask(server, f"/teacher{path}", how, headers).status for how, path in requests}
        assert statuses == {403}
        with pytest.raises(HTTPClientError, match="403"):
            talk(replace(server, url=f"{server.url}/teacher"), visit, headers=headers)
    assert ask(server, f"/api/kernels/{visit}").status == 404


def test_no_page_holds_the_teachers_token(server, teacher):
    for path in "/", "/projector", "/live", "/set?game=memory":
        answer = ask(server, f"/teacher{path}", headers=teacher)
        assert answer.status == 200
        assert teachers_token(server) not in answer.body.decode() + teacher["Cookie"]


def test_a_name_comes_first_and_once(server):
    pupil, refusal = name(server, " \u200b ")
    assert refusal.status == 400
    assert b"Your name" in ask(server, "/?game=memory", headers=pupil).body
    assert ask(server, "/visits/new?game=memory", "PUT", pupil).status == 403
    name(server, "</script>'Ann", pupil)
    assert json.loads(name(server, "Bo", pupil)[1].body)["name"] == "</script>'Ann"
    page = ask(server, "/?game=memory", headers=pupil).body
    assert b"Your name" not in page
    assert b"</script>'Ann" not in page
    cookies = ask(server, "/name", "DELETE", pupil).headers.get_all("Set-Cookie")
    [cookie] = (each.partition(";")[0] for each in cookies if "device" in each)
    assert json.loads(ask(server, "/name", headers=KEY | {"Cookie": cookie}).body)["name"] == ""


def test_the_teacher_has_a_kernel_when_the_class_has_every_place(server, teacher):
    pupils = [name(server, each)[0] for each in ("Cy", "Di")]
    assert [ask(server, "/visits/new?game=memory", "PUT", p).status for p in pupils] == [200, 503]
    visit = json.loads(ask(server, "/teacher/set?game=memory", "PUT", teacher).body)["id"]
    assert talk(replace(server, url=f"{server.url}/teacher"), visit, headers=teacher)


def test_the_link_leads_to_what_is_set(server, teacher):
    assert ask(server, "/teacher/lessons?game=chess", "PUT", teacher).status == 400
    ask(server, "/teacher/lessons?pairs=3&game=memory", "PUT", teacher)
    place = ask(server, f"/lesson?token={TOKEN}", headers={}).headers["Location"]
    assert place == f"./?game=memory&pairs=3&token={TOKEN}"


def test_a_position_starts_afresh_from_its_own_link_but_not_from_the_lessons(server, teacher):
    position = "game=dots-and-boxes&position=X.a1b1"
    pupil, _ = name(server, "Eve")

    def places(path):
        return {ask(server, path, headers=pupil).headers["Location"] for _ in range(2)}

    assert len(places(f"/?{position}")) == 2
    ask(server, f"/teacher/lessons?{position}", "PUT", teacher)
    [place] = places("/lesson")
    assert ask(server, place.removeprefix("."), headers=pupil).status == 200


def test_the_printed_link_is_kept_for_the_next_start(server):
    with contextlib.closing(Records(server.folder / "records")) as records:
        assert records.token("teacher", lambda: "another") == teachers_token(server)


def test_the_reporter_is_started_again_and_ends_with_its_server(tmp_path):
    now, reporter = Briefing([], {}, (), [], "", "en"), Reporter(tmp_path, {})
    with contextlib.closing(reporter):
        with pytest.raises(ReportFailure, match="OperationalError"):
            run(reporter.ask(Reports.results_csv, now, [Lesson(1, "", 0)]))
        reporter._process.kill()
        reporter._process.communicate()
        assert b"pupil" in run(reporter.ask(Reports.results_csv, now, []))
        reporter._process.communicate()  # It closes the pipe, as the server's death would.
        assert reporter._process.returncode == 0


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--teacher-token=a"], "needs --records"),
        (["--records=r", "--teacher-token="], "needs a token"),
        (["--records=r", "--teacher-token=a b"], "may hold only"),
        (["--records=r", "--teacher-token=a", "--token=a"], "must differ"),
    ],
)
def test_a_teachers_token_that_will_not_do_is_refused(flags, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=words):
        main(["serve", "--no-browser", "--port=0", *flags])
