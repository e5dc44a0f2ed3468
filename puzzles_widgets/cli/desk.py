"""`puzzles-widgets` with no command, which opens the teacher's page."""

import threading
import webbrowser
from collections.abc import Callable, Sequence

from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.server.web.addresses import network_address

from .serve import check_app_extra

# They are tried in order, so that the pupils' links stay the same even if the first is always
# taken. The last stands for any that is free.
_PORTS = (*range(8866, 8876), 0)


def open_desk(
    ports: Sequence[int] = _PORTS, find_address: Callable[[], str] = network_address
) -> None:
    """Start the desk, unless it is running, and open its page."""
    check_app_extra()
    from puzzles_widgets.server.desk.folder import (
        AlreadyRunning,
        holding,
        teachers_link,
        usual_folder,
    )

    folder = usual_folder()

    def on_ready() -> None:
        print(f"The teacher's page opens in your browser. Your records are in\n\n    {folder}\n")
        print("Keep this window open while you teach. Ctrl-C stops the server.", flush=True)
        threading.Thread(target=_open, args=[teachers_link(folder)], daemon=True).start()

    try:
        with holding(folder):
            from puzzles_widgets.server.desk.desk import run_desk  # slow to load

            run_desk(folder, ports, find_address, on_ready)
    except AlreadyRunning:
        print("The server is already running, so its page opens in your browser.")
        _open(teachers_link(folder))
    except OSError as error:
        raise CommandError(f"Cannot keep records in {folder}: {error}.") from None


def _open(link: str) -> None:
    """The link is a secret, so it is printed only if it must be."""
    if not webbrowser.open(link):
        print(f"No browser could be started. Open this link yourself:\n\n    {link}\n", flush=True)
