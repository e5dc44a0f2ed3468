"""What a visitor can and cannot get from a running server, asked without a browser."""

import gzip
import re
import signal

import psutil
import pytest
from tornado.httpclient import HTTPClientError

from tests.browser import harness
from tests.server.visitor import KEY, SERVE, TOKEN, Visitor, ask, new_device, run, version_of

TWO_PEOPLE = "game=dots-and-boxes&opponent=human"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Started in a folder with a private file."""
    folder = tmp_path_factory.mktemp("served")
    (folder / "marks.csv").write_text("private,marks\nkeep,out\n")
    with harness.serving(folder, *SERVE, f"--token={TOKEN}") as running:
        yield running


def script_path(server):
    return f"/static/{version_of(server)}/page.js"


def connect(server, headers):
    return run(Visitor.connect(server, "game=memory", headers, version=version_of(server)))


@pytest.mark.parametrize("headers", [{}, {"Authorization": "token wrong"}, {"Cookie": "a=é"}])
def test_nothing_is_served_without_the_token(server, headers):
    requests = [
        ("GET", "/"),
        ("GET", "/?game=memory&token=wrong"),
        ("GET", "/?token=%C3%A9"),
        ("HEAD", "/"),
        ("GET", script_path(server)),
        ("GET", "/qr?link=a"),
        ("GET", "/login"),
    ]
    for method, path in requests:
        response = ask(server, path, method, headers)
        assert (path, response.status) == (path, 403)
        assert TOKEN.encode() not in response.body
    with pytest.raises(HTTPClientError, match="403"):
        connect(server, headers)


def test_the_link_leaves_a_cookie_that_no_other_site_can_use(server):
    cookies = ask(server, f"/?token={TOKEN}", headers={}).headers.get_all("Set-Cookie")
    assert all("HttpOnly" in cookie and TOKEN not in cookie for cookie in cookies)
    cookie = {"Cookie": "; ".join(each.partition(";")[0] for each in cookies)}
    assert ask(server, script_path(server), headers=cookie).status == 200
    # A hub's proxy adds the token to whatever a logged-in browser sends.
    for headers in cookie, KEY:
        with pytest.raises(HTTPClientError, match="403"):
            connect(server, headers | {"Origin": "http://elsewhere.example"})


def test_no_file_is_served(server):
    static = script_path(server).removesuffix("/page.js")
    paths = [
        *("/marks.csv", "/files/marks.csv", "/api/kernels", "/static/0/page.js"),
        *("/teacher", "/teacher/results.csv", "/name", "/lesson"),  # without --records
        f"{static}/games.html",
        f"{static}/../pages.py",
        f"{static}/%2e%2e/%2e%2e/ui/static/dom.js",
        f"{static}/{server.folder}/marks.csv",
    ]
    assert {path: ask(server, path).status for path in paths} == dict.fromkeys(paths, 404)


def test_a_link_with_a_mistake_shows_it_as_text(server):
    response = ask(server, "/?game=memory&pairs=%3Cb%3Eten")
    assert response.status == 400
    assert b"from 1 to 32, not &#39;&lt;b&gt;ten&#39;" in response.body


@pytest.mark.parametrize(
    ("link", "options"),
    [("game=memory&deck=marks.csv", {}), ("room=CCCCCC", {}), ("game=memory", {"version": "old"})],
)
def test_a_page_that_is_out_of_date_is_told_to_reload(server, link, options):
    assert [*run(Visitor.arrive(server, link, **options)).received] == ["Reload"]


def test_scripts_are_sent_zipped_and_kept(server):
    zipped = ask(server, script_path(server), headers=KEY | {"Accept-Encoding": "gzip"})
    assert gzip.decompress(zipped.body) == ask(server, script_path(server)).body
    assert "immutable" in zipped.headers["Cache-Control"]


def test_without_a_token_other_host_names_are_refused_and_ctrl_c_leaves_nothing(tmp_path):
    async def play():
        visitor = await Visitor.arrive(server, "game=dots-and-boxes", {"Host": "localhost"})
        await visitor.play()
        await visitor.play()
        family = psutil.Process(server.process.pid).children(recursive=True)
        server.process.send_signal(signal.SIGINT)
        await visitor.until(lambda: False)
        return family

    with harness.serving(tmp_path, *SERVE) as server:
        assert ask(server, "/", headers={"Host": "elsewhere.example"}).status == 403
        family = run(play())
        assert server.process.wait(60) == 0, (tmp_path / ".server.log").read_text()
        harness.wait_for_end(family)
        assert (tmp_path / ".server.log").read_text().endswith("Ctrl-C stops the server.\n")


def test_no_answered_move_is_lost_to_sigkill_and_the_link_stays_the_same(tmp_path, monkeypatch):
    port = harness.free_port()
    device = new_device()
    monkeypatch.setattr(harness, "free_port", lambda: port)
    # A token is made up only for a host that others can reach, which no test may listen on.
    (tmp_path / "as_if_shared.py").write_text(
        "from puzzles_widgets.cli import main, serve\n"
        "serve.is_private = lambda host: False\n"
        "if __name__ == '__main__': main()\n"
    )

    async def play(server, headers):
        visitor = await Visitor.arrive(server, TWO_PEOPLE, headers)
        lines = len(visitor.moves)
        for _ in range(7):
            await visitor.play()
        server.process.kill()
        return lines

    tokens = set()
    lines = []
    for _ in range(2):
        with harness.serving(tmp_path, "as_if_shared", *SERVE[1:]) as server:
            token = re.search(r"token=(\w+)", (tmp_path / ".server.log").read_text())[1]
            tokens.add(token)
            lines.append(run(play(server, device | {"Authorization": f"token {token}"})))
    assert (len(tokens), lines) == (1, [60, 53])
