"""Firefox and WebKit, driven by Selenium. Neither is let past this machine."""

import contextlib
import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.remote.file_detector import UselessFileDetector

from tests.browser import harness

ADVICE = {
    "firefox": "Firefox tests need firefox and geckodriver on the PATH.",
    "webkit": "WebKit tests need Debian's webkit2gtk-driver, xvfb, xauth and dbus-x11.",
}


def programs(name):
    """The paths of all that a browser needs, or None if any is missing."""
    if name == "firefox":
        found = [
            shutil.which("firefox-esr") or shutil.which("firefox"),
            shutil.which("geckodriver"),
        ]
    else:
        found = [next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)]
        found += map(shutil.which, ("WebKitWebDriver", "xvfb-run", "dbus-run-session"))
    return [*map(str, found)] if all(found) else None


@contextlib.contextmanager
def firefox(downloads):
    os.environ["SE_OFFLINE"] = os.environ["SE_AVOID_STATS"] = "true"
    options = webdriver.FirefoxOptions()
    options.binary_location, geckodriver = programs("firefox")
    options.add_argument("-headless")
    preferences = {"browser.download.dir": str(downloads), "browser.download.folderList": 2}
    preferences["javascript.options.wasm_optimizingjit"] = False  # A brief page does not repay it.
    # It would call its makers' services, so it is given a proxy that is not there.
    preferences["network.proxy.type"] = 1
    for scheme in "http", "ssl":
        preferences[f"network.proxy.{scheme}"] = "127.0.0.1"
        preferences[f"network.proxy.{scheme}_port"] = harness.free_port()
    for name, value in preferences.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        yield driver


@contextlib.contextmanager
def webkit(downloads):
    options = webdriver.WebKitGTKOptions()
    options.binary_location, server, xvfb, dbus = programs("webkit")
    options.add_argument("--automation")
    port, home = harness.free_port(), downloads.parent
    (home / "user-dirs.dirs").write_text(f'XDG_DOWNLOAD_DIR="{downloads}"\n')
    command = [xvfb, "-a", "-s", "-screen 0 1280x1024x24", dbus, "--", server, f"--port={port}"]
    environment = os.environ | {"HOME": str(home), "XDG_CONFIG_HOME": str(home)}
    environment["JSC_useOMGJIT"] = "0"  # WebAssembly is compiled only once.
    with (
        harness.running(command, port, home, environment) as running,
        webdriver.Remote(
            running.url, options=options, file_detector=UselessFileDetector()
        ) as driver,
    ):
        yield driver
