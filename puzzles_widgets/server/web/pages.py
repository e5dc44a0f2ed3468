"""What a browser loads: the templates, and a fixed list of scripts."""

import gzip
import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from puzzles_widgets.hosting.front_ends import front_ends
from puzzles_widgets.hosting.served_game import Games
from puzzles_widgets.hosting.templates import STATIC as SHARED_STATIC
from puzzles_widgets.hosting.templates import sample_of, templates
from puzzles_widgets.server.messages import shared_texts

_STATIC = Path(__file__).parent / "static"

WIDGET_SCRIPTS = (SHARED_STATIC / "widgets.js", _STATIC / "connection.js")
"""What any page needs to show a widget."""
PAGE_SCRIPTS = (*WIDGET_SCRIPTS, _STATIC / "page.js", _STATIC / "room.js")
"""What a visitor's page needs."""


class Script(NamedTuple):
    """A script, also gzipped, as a class fetches it all at once over one wireless network."""

    plain: bytes
    zipped: bytes


class Pages:
    """A server's templates, with any more in `folders`, and its scripts, each joined from files."""

    def __init__(self, games: Games, scripts: Mapping[str, Sequence[Path]], *folders: Path) -> None:
        texts = {name: b"\n".join(map(Path.read_bytes, paths)) for name, paths in scripts.items()}
        texts["front-ends.js"] = _front_ends_script()
        self.scripts = {name: Script(text, gzip.compress(text, 6)) for name, text in texts.items()}
        self.version = hashlib.sha256(b"".join(texts.values())).hexdigest()[:12]
        """A digest of the scripts. It is in their addresses, so they can be cached for good."""
        self._templates = templates(*folders, _STATIC)
        self._templates.auto_reload = False
        self._templates.globals.update(
            version=self.version,
            static=f"static/{self.version}",
            games=games,
            pictures={name: sample_of(game) for name, game in games.items()},
        )

    def render(self, template: str, **context: object) -> str:
        return self._templates.get_template(template).render(context)


def _front_ends_script() -> bytes:
    """One script with the widget libraries' front ends, and our widgets' shared texts."""
    # A function in brackets is compiled at once, while the rest is still arriving.
    parts = [
        b"[%s, (function (define) {\n%s\n})]" % (json.dumps(name).encode(), script)
        for name, script in front_ends().items()
    ]
    texts = json.dumps(list(shared_texts())).encode()
    return b"addFrontEnds({ scripts: [%s], texts: %s });" % (b",\n".join(parts), texts)
