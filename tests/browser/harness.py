"""Jupyter servers on 127.0.0.1 and a Chromium to visit them, for tests and benchmarks."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
LITTLE_COMPILING = "--wasm-tiering-budget=2000000000 --no-wasm-inlining --no-maglev --no-turbofan"
HEADLESS_SHELL = "chromium-headless-shell"
NO_CHROMIUM = (
    "Browser tests need Chromium: install it with your package manager or with "
    "`python -m playwright install chromium`, or set CHROMIUM to its path."
)
STARTUP_SECONDS = 120
UNUSED_EXTENSIONS = [
    "@jupyter/nbgrader",
    "@jupyterlab/debugger-extension",
    "@jupyterlab/extensionmanager-extension",
    "@jupyterlab/terminal-extension",
    "@jupyterlite/pyodide-kernel-extension",
    "@voila-dashboards/jupyterlab-preview",
]
UNUSED_SERVER_EXTENSIONS = [
    f"nbgrader.server_extensions.{name}"
    for name in ("assignment_list", "course_list", "formgrader", "validate_assignment")
]


def find_chromium(playwright):
    names = ("chromium", "chromium-browser", "google-chrome", HEADLESS_SHELL)
    places = [os.environ.get("CHROMIUM"), *map(shutil.which, names)]
    places.append(playwright.chromium.executable_path)
    return next((place for place in places if place and Path(place).exists()), None)


def launch(playwright):
    return playwright.chromium.launch(
        executable_path=find_chromium(playwright), args=CHROMIUM_FLAGS
    )


def launch_lightly(playwright):
    """A Chromium that does less work than a user's, and so is for tests and not for benchmarks.

    The headless shell builds no window for each context. Little code is compiled a second time for
    speed, as a page that is open so briefly does not repay that.
    """
    shell = None if os.environ.get("CHROMIUM") else shutil.which(HEADLESS_SHELL)
    return playwright.chromium.launch(
        executable_path=shell or find_chromium(playwright),
        args=[*CHROMIUM_FLAGS, f"--js-flags={LITTLE_COMPILING}"],
    )


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def private_environment(folder):
    """Keeps a server away from the user's own Jupyter settings, kernels and games."""
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    names += ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")  # where a server keeps games
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return {
        **os.environ,
        **{name: str(folder / f".{name.lower()}") for name in names},
        "PATH": path,
    }


@dataclass
class Server:
    url: str
    folder: Path
    process: subprocess.Popen

    def write_notebook(self, *cells):
        name = f"{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook.metadata.kernelspec = kernel
        nbformat.write(notebook, self.folder / name)
        return name


@contextlib.contextmanager
def serving(folder, *arguments):
    """Runs `python -m ARGUMENTS --port=PORT` until the block ends."""
    port = free_port()
    command = [sys.executable, "-m", *arguments, f"--port={port}"]
    with running(command, port, folder, private_environment(folder)) as server:
        yield server


@contextlib.contextmanager
def running(command, port, folder, environment):
    """Runs a server until the block ends."""
    log = folder / ".server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        url = f"http://127.0.0.1:{port}"
        _await_answer(url, process, log)
        yield Server(url, folder, process)
    finally:
        _stop(process)


def jupyter(folder):
    """One server for both JupyterLab, at /lab, and Notebook 7, at /notebooks."""
    notices = "lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings"
    files = {
        notices: {"fetchNews": "false", "checkForUpdates": False},
        "labconfig/page_config.json": {
            "buildAvailable": False,  # or each page has it run yarn
            "disabledExtensions": dict.fromkeys(UNUSED_EXTENSIONS, True),
        },
        "jupyter_server_config.json": {
            "ServerApp": {"jpserver_extensions": dict.fromkeys(UNUSED_SERVER_EXTENSIONS, False)}
        },
    }
    for name, settings in files.items():
        (path := folder / ".jupyter_config_dir" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))
    return serving(
        folder,
        "jupyterlab",
        "--ip=127.0.0.1",
        "--no-browser",
        "--allow-root",
        "--IdentityProvider.token=",
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LanguageServerManager.autodetect=False",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    )


def voila(folder, *arguments):
    unused = "--VoilaConfiguration.extension_denylist=@jupyter/nbgrader"
    return serving(folder, "voila", *arguments, "--no-browser", "--Voila.ip=127.0.0.1", unused)


def open_notebook(page, server, front_end, *cells):
    """Runs the cells as a new notebook in "lab", "notebook" or "voila", and returns its name."""
    name = server.write_notebook(*cells)
    open_file(page, server, front_end, name)
    return name


def open_file(page, server, front_end, name):
    """Opens a notebook that is in the server's folder, and runs it.

    A page that shows JupyterLab already only changes its notebook, as loading it is slow.
    """
    route = {
        "lab": f"lab/workspaces/{name[:-6]}/tree",
        "notebook": "notebooks",
        "voila": "voila/render",
    }[front_end]
    if front_end == "lab" and page.url.startswith(f"{server.url}/lab/"):
        _clear_lab(page)
        command(page, "docmanager:open", path=name)
    else:
        page.goto(f"{server.url}/{route}/{name}")
    if front_end != "voila":
        page.wait_for_function(
            """() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel
                ?.status === "idle" """,
            timeout=STARTUP_SECONDS * 1000,
        )
        if front_end == "lab":
            page.evaluate("jupyterapp.shell.collapseLeft()")
        command(page, "notebook:run-all-cells")


def command(page, name, **arguments):
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def in_kernel(page, code):
    """What the code prints in the notebook's kernel."""
    return page.evaluate(
        """async (code) => {
            const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
            const future = kernel.requestExecute({ code, store_history: false });
            let printed = "";
            future.onIOPub = ({ content }) => (printed += content.text ?? "");
            const { content } = await future.done;
            if (content.status !== "ok") throw new Error(`${content.ename}: ${content.evalue}`);
            return printed.trim();
        }""",
        code,
    )


def end_kernel(page):
    page.evaluate("async () => await jupyterapp.shell.currentWidget.sessionContext.shutdown()")


def _clear_lab(page):
    if page.locator(".jp-Dialog").count():
        page.locator(".jp-Dialog button").first.click()
    page.evaluate("[...jupyterapp.shell.widgets('main')].forEach((tab) => tab.dispose())")


def _await_answer(url, process, log):
    deadline = time.monotonic() + STARTUP_SECONDS
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while process.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(f"{url}/favicon.ico", timeout=STARTUP_SECONDS).close()
        except urllib.error.HTTPError:
            return
        except OSError:
            time.sleep(0.1)
        else:
            return
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")


def is_running(process):
    """An orphan that has ended stays a zombie until the system collects it, which may be never."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_for_end(processes):
    deadline = time.monotonic() + STARTUP_SECONDS
    for process in processes:
        while is_running(process):
            assert time.monotonic() < deadline, f"{process.cmdline()} is still running."
            time.sleep(0.05)


def _stop(process):
    """Asks a server to stop, and then kills whatever it has left behind."""
    if process.poll() is not None:
        return
    descendants = psutil.Process(process.pid).children(recursive=True)
    process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(10)
    process.kill()
    for survivor in descendants:
        with contextlib.suppress(psutil.NoSuchProcess):
            survivor.kill()
    process.wait()
    wait_for_end(descendants)
