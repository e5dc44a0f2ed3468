"""Who may ask what of a server that keeps records."""

import json
import re
import secrets
import webbrowser
from urllib.parse import urlencode

import pytest
from tornado.httpclient import HTTPClientError

from puzzles_widgets.cli import main
from puzzles_widgets.server.records import tokens_in
from tests.browser import harness
from tests.server.visitor import KEY, SERVE, TOKEN, Visitor, ask, run, version_of

FLAGS = f"--token={TOKEN}", "--records=class 7b", "--max-visitors=1"


def teachers_token(server):
    return tokens_in(server.folder / "class 7b")["teacher"]


def name(server, text, headers=None):
    """The headers of a pupil who has given a name, and the server's answer."""
    headers = headers or KEY | {"Cookie": f"puzzles-widgets-device={secrets.token_hex(16)}"}
    return headers, ask(
        server, f"/name?{urlencode({'name': text, 'another': 'yes'})}", "PUT", headers
    )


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


def at_the_form(server, headers):
    async def visit():
        version = version_of(server, name(server, "Flo")[0])
        options = {"version": version, "path": "teacher/socket", "page": "set", "game": "memory"}
        visitor = await Visitor.connect(server, "", headers, **options)
        await visitor.until(lambda: "Opened" in visitor.received)
        return visitor

    return run(visit())


def test_the_pupils_token_opens_nothing_of_the_teachers(server, teacher):
    gets = ["/", "/projector", "/live", "/results.csv", "/set?game=memory", "/replay?id=1"]
    requests = [("GET", path) for path in (*gets, "/qr?link=a", f"?token={TOKEN}", "")]
    requests += [("PUT", p) for p in ("/pairs", "/lessons", "/lessons/1/missed", "/pupils/a")]
    requests += [("DELETE", path) for path in ("/lessons/1", "/pupils/a")]
    requests += [("GET", "/pupils"), ("GET", "/homework"), ("PUT", "/pupils/a/into/b")]
    requests += [("PUT", "/class-list"), ("PUT", "/hand-in"), ("PUT", "/words/missed/each")]
    requests += [("GET", path) for path in ("/words", "/words.csv", "/pupil?id=a")]
    foreign = teacher | KEY | {"Origin": "http://127.0.0.1:1"}
    for headers in {}, KEY, foreign:
        statuses = {ask(server, f"/teacher{path}", how, headers).status for how, path in requests}
        assert statuses == {403}
        with pytest.raises(HTTPClientError, match="403"):
            at_the_form(server, headers)


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("from=2027-01-01&to=2027-03-31&deck=Gone&page=7", 200),
        ("from=soon", 400),
        ("to=9999-12-31", 400),
        ("page=-1", 400),
        ("lesson=99", 404),
        ("pupil=nobody", 404),
    ],
)
def test_the_choices_of_the_grid_are_checked(server, teacher, query, status):
    assert ask(server, f"/teacher/words?{query}", headers=teacher).status == status


def test_the_terminal_says_only_how_to_get_the_teachers_link(server, monkeypatch, capsys):
    printed = (server.folder / ".server.log").read_text()
    assert teachers_token(server) not in printed
    assert 'puzzles-widgets teacher "class 7b"' in printed
    link = f"{server.url}/teacher?token={teachers_token(server)}"
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda link: opened.append(link) or True)
    monkeypatch.chdir(server.folder)
    main(["teacher", "class 7b"])
    assert (opened, capsys.readouterr().out) == ([link], "")
    main(["teacher", "class 7b", "--no-browser"])
    assert (opened, capsys.readouterr().out) == ([link], f"{link}\n")
    with pytest.raises(SystemExit, match="No server has kept records in elsewhere"):
        main(["teacher", "elsewhere"])


def test_no_page_holds_the_teachers_token(server, teacher):
    for path in "/", "/projector", "/live", "/set?game=memory":
        answer = ask(server, f"/teacher{path}", headers=teacher)
        assert answer.status == 200
        assert teachers_token(server) not in answer.body.decode() + teacher["Cookie"]


def test_a_name_comes_first_and_once(server):
    pupil, refusal = name(server, " \u200b ")
    assert refusal.status == 400
    assert b"Your name" in ask(server, "/?game=memory", headers=pupil).body
    name(server, "</script>'Ann", pupil)
    name(server, "Bo", pupil)
    page = ask(server, "/?game=memory", headers=pupil).body
    assert b"Your name" not in page
    assert b"&lt;/script&gt;&#39;Ann" in page
    cookies = ask(server, "/name", "DELETE", pupil).headers.get_all("Set-Cookie")
    [cookie] = (each.partition(";")[0] for each in cookies if "device" in each)
    assert b"Your name" in ask(server, "/", headers=KEY | {"Cookie": cookie}).body


def test_the_teacher_can_set_a_game_when_the_class_has_every_place(server, teacher):
    async def fill():
        pupils = [await Visitor.arrive(server, "game=memory", name(server, n)[0]) for n in "CD"]
        pupils[0].close()  # Its place is kept.
        return [next(iter(pupil.received)) for pupil in pupils]

    assert run(fill()) == ["Opened", "Full"]
    assert "Start the lesson" in json.dumps(at_the_form(server, teacher).models)


def test_the_link_leads_to_what_is_set(server, teacher):
    assert ask(server, "/teacher/lessons?game=chess", "PUT", teacher).status == 400
    ask(server, "/teacher/lessons?pairs=3&game=memory", "PUT", teacher)
    place = ask(server, f"/lesson?token={TOKEN}", headers={}).headers["Location"]
    assert re.fullmatch(rf"\./\?lesson=\d+&token={TOKEN}", place)
    pupil, _ = name(server, "Gil")
    address = place.removeprefix(".")
    assert b"<title>Memory" in ask(server, address, headers=pupil).body
    ask(server, "/teacher/lessons?game=dots-and-boxes", "PUT", teacher)
    assert ask(server, address, headers=pupil).headers["Location"] == f"lesson?token={TOKEN}"
    ask(server, f"/teacher/lessons/{re.search('[0-9]+', place)[0]}", "DELETE", teacher)
    page = ask(server, f"{address}&lang=de", headers=pupil)
    assert (page.status, "beendet" in page.body.decode()) == (410, True)


def test_a_position_starts_afresh_from_its_own_link_but_not_from_the_lessons(server, teacher):
    position = "game=dots-and-boxes&position=X.a1b1"
    pupil, _ = name(server, "Eve")

    def places(path):
        return {ask(server, path, headers=pupil).headers["Location"] for _ in range(2)}

    assert len(places(f"/?{position}")) == 2
    ask(server, f"/teacher/lessons?{position}", "PUT", teacher)
    [place] = places("/lesson")
    assert ask(server, place.removeprefix("."), headers=pupil).status == 200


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
