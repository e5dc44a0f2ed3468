"""What a visitor can and cannot get from a running server, asked without a browser."""

import gzip
import json
import re
import shutil
import signal
from pathlib import Path

import psutil
import pytest
from tornado.httpclient import HTTPClientError

from tests.app.visitor import KEY, SERVE, TOKEN, admit, ask, kernels_of, talk
from tests.browser import harness


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Started in a folder with private files, and with settings and a kernel that do not work."""
    folder = tmp_path_factory.mktemp("served")
    (folder / "marks.csv").write_text("private,marks\nkeep,out\n")
    (folder / "voila.json").write_text('{"Voila": {"base_url": "/elsewhere/"}}')
    (spec := folder / ".jupyter_data_dir/kernels/python3").mkdir(parents=True)
    (spec / "kernel.json").write_text('{"argv": ["no-such-python"], "display_name": "Broken"}')
    with harness.serving(folder, *SERVE, f"--token={TOKEN}", "--max-visitors=1") as running:
        yield running


@pytest.fixture(scope="module")
def visit(server):
    return admit(server)


def script_path(server):
    return "/" + re.search(r'"([^"]+/page\.js)"', ask(server, "/?game=memory").body.decode())[1]


@pytest.mark.parametrize("headers", [{}, {"Authorization": "token wrong"}])
def test_nothing_is_served_without_the_token(server, visit, headers):
    requests = [
        ("GET", "/"),
        ("GET", "/?game=memory&token=wrong"),
        ("GET", script_path(server)),
        ("HEAD", script_path(server)),
        ("GET", f"/api/kernels/{visit}"),
        ("PUT", "/visits/new?game=memory"),
        ("DELETE", f"/visits/{visit}?game=memory"),
        ("GET", "/login"),
    ]
    for method, path in requests:
        response = ask(server, path, method, headers)
        assert (path, response.status) == (path, 403)
        assert TOKEN.encode() not in response.body
    with pytest.raises(HTTPClientError, match="403"):
        talk(server, visit, headers=headers)


def test_the_link_leaves_a_cookie_that_no_other_site_can_use(server, visit):
    cookie = {"Cookie": ask(server, f"/?token={TOKEN}", headers={}).headers["Set-Cookie"]}
    assert ask(server, script_path(server), headers=cookie).status == 200
    foreign = cookie | {"Origin": "http://elsewhere.example"}
    assert ask(server, f"/visits/{visit}?game=memory", "DELETE", foreign).status == 403
    with pytest.raises(HTTPClientError, match="403"):
        talk(server, visit, headers=foreign)


def test_no_file_and_none_of_jupyters_routes_is_served(server, visit):
    static = script_path(server).removesuffix("/page/page.js")
    paths = [
        *("/marks.csv", "/files/marks.csv", "/voila/files/marks.csv", "/voila/tree"),
        *("/voila/render/marks.csv", "/voila/api/contents", "/api/contents", "/api/sessions"),
        *("/api/kernels", "/api/kernelspecs", f"/api/kernels/{visit}/restart"),
        *("/teacher", "/teacher/results.csv", "/name", "/lesson"),  # without --records
        f"{static}/page/games.html",
        f"{static}/page/../_server.py",
        f"{static}/page/%2e%2e/%2e%2e/ui/static/dom.js",
        f"{static}/{server.folder}/marks.csv",
    ]
    assert {path: ask(server, path).status for path in paths} == dict.fromkeys(paths, 404)
    assert ask(server, "/api/kernels", "POST").status == 404
    assert ask(server, f"/api/kernels/{visit}", "DELETE").status == 405


def test_a_kernel_is_reached_only_by_its_visits_id(server, visit):
    assert ask(server, f"/api/kernels/{visit}").status == 200
    [kernel] = kernels_of(server)
    for guess in (visit[:-1], kernel.pid):
        assert ask(server, f"/api/kernels/{guess}").status == 404
        with pytest.raises(HTTPClientError, match="404"):
            talk(server, guess)


def test_only_widget_messages_reach_the_kernel(server, visit):
    code = {"code": f"open({str(server.folder / 'ran')!r}, 'w')", "cursor_pos": 3, "silent": False}
    kinds = ("execute", "inspect", "complete", "history", "debug", "shutdown", "create_subshell")
    heard = talk(server, visit, *((f"{kind}_request", code) for kind in kinds))
    assert {cause for _, _, cause in heard} - {None} == {"comm_info_request"}
    assert not (server.folder / "ran").exists()


def test_a_page_can_make_no_widget_of_its_own(server, visit):
    state = {"_model_name": "ButtonModel", "_view_name": "ButtonView"}
    for part in ("_model", "_view"):
        state |= {f"{part}_module": "@jupyter-widgets/controls", f"{part}_module_version": "2.0.0"}
    request = {"comm_id": "mine", "target_name": "jupyter.widget", "data": {"state": state}}
    heard = talk(server, visit, ("comm_open", request))
    [comms] = [content["comms"] for kind, content, _ in heard if kind == "comm_info_reply"]
    assert "game-box" in comms
    assert "mine" not in comms


def test_an_error_in_the_kernel_tells_a_visitor_nothing_of_the_host(server, visit):
    nonsense = {"method": "update", "state": {"children": 7}}
    heard = talk(server, visit, ("comm_msg", {"comm_id": "game-box", "data": nonsense}))
    assert "TraitError" in (server.folder / ".server.log").read_text()
    assert ".py" not in json.dumps(heard)


def test_a_link_with_a_mistake_shows_it_as_text(server):
    response = ask(server, "/?game=memory&pairs=%3Cb%3Eten")
    assert response.status == 400
    assert b"from 1 to 32, not &#39;&lt;b&gt;ten&#39;" in response.body
    assert ask(server, "/visits/new?game=memory&deck=marks.csv", "PUT").status == 400


def test_a_full_server_still_admits_a_reload(server, visit):
    assert ask(server, "/visits/new?game=memory", "PUT").status == 503
    assert json.loads(ask(server, f"/visits/{visit}?game=memory", "PUT").body) == {"id": visit}


def test_scripts_are_sent_zipped_and_kept(server):
    zipped = ask(server, script_path(server), headers=KEY | {"Accept-Encoding": "gzip"})
    assert gzip.decompress(zipped.body) == ask(server, script_path(server)).body
    assert "immutable" in zipped.headers["Cache-Control"]


def test_without_a_token_other_host_names_are_refused_and_ctrl_c_leaves_nothing(tmp_path):
    with harness.serving(tmp_path, *SERVE, "--max-visitors=2") as server:
        assert ask(server, "/", headers={"Host": "elsewhere.example"}).status == 403
        visit = json.loads(ask(server, "/visits/new?game=memory", "PUT", {}).body)["id"]
        assert ask(server, f"/api/kernels/{visit}", headers={}).status == 200
        family = psutil.Process(server.process.pid).children(recursive=True)
        private_folder = Path(kernels_of(server)[0].cwd())
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        assert not any(process.is_running() for process in family)
        assert not private_folder.exists()
        assert (tmp_path / ".server.log").read_text().endswith("Ctrl-C stops the server.\n")


def test_games_open_after_the_system_has_cleared_the_temporary_files(tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    (tmp_path / "Tiere.csv").write_text("dog,Hund\ncat,Katze\n")
    with harness.serving(tmp_path, *SERVE, "--deck=Tiere.csv", "--max-visitors=1") as server:
        visit = admit(server, "game=dots-and-boxes")
        assert ask(server, f"/api/kernels/{visit}").status == 200
        for folder in temporary.iterdir():
            shutil.rmtree(folder)
        assert ask(server, f"/visits/{visit}?game=memory", "PUT").status == 200
        assert "game-box" in json.dumps(talk(server, visit))
        ask(server, f"/visits/{visit}?game=memory", "DELETE")
        assert "game-box" in json.dumps(talk(server, admit(server)))
    assert "Traceback" not in (tmp_path / ".server.log").read_text()
