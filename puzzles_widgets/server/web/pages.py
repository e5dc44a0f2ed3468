"""What a browser loads: the templates, and a fixed list of scripts."""

import gzip
import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from puzzles_widgets.hosting.front_ends import front_ends
from puzzles_widgets.hosting.served_game import Games
from puzzles_widgets.hosting.templates import STATIC, sample_of, templates
from puzzles_widgets.server.messages import shared_texts

CONNECTION = (STATIC / "widgets.js", STATIC / "connection.js")
"""How every script begins that shows a widget."""
PAGE = (*CONNECTION, STATIC / "page.js", STATIC / "room.js")


class Script(NamedTuple):
    plain: bytes
    zipped: bytes
    """A class fetches each script at the same moment, over one wireless network."""


class Pages:
    """A server's templates, with any in `folders`. Each of its `scripts` is some files, joined."""

    def __init__(self, games: Games, scripts: Mapping[str, Sequence[Path]], *folders: Path) -> None:
        texts = {name: b"\n".join(map(Path.read_bytes, paths)) for name, paths in scripts.items()}
        texts["front-ends.js"] = _front_ends_script()
        self.scripts = {name: Script(text, gzip.compress(text, 6)) for name, text in texts.items()}
        self.version = hashlib.sha256(b"".join(texts.values())).hexdigest()[:12]
        """It is in the scripts' addresses, so browsers may keep each for good."""
        self._templates = templates(*folders)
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
    """In brackets, a function is compiled at once, while the script is still arriving."""
    parts = [
        b"[%s, (function (define) {\n%s\n})]" % (json.dumps(name).encode(), script)
        for name, script in front_ends().items()
    ]
    texts = json.dumps(list(shared_texts())).encode()
    return b"addFrontEnds({ scripts: [%s], texts: %s });" % (b",\n".join(parts), texts)
