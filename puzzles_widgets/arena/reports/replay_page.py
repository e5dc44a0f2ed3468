"""A web page in one file, in which a match can be stepped through with no Python."""

import base64
import contextlib
import json
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

from puzzles_widgets.drawing import DARK, LIGHT, Scene, Theme, to_svg
from puzzles_widgets.engine import Match, SaveError
from puzzles_widgets.engine.viewers import SHARED_SCREEN
from puzzles_widgets.files.printable import one_line
from puzzles_widgets.files.writing import opening_of
from puzzles_widgets.language import speaking

from .formats import escaped, notes_html

MOST_STEPS = 300
"""Of a longer game the page has only the last moves, and the saved game has them all."""

_PAGE_THEME = Theme("page", {role: f"var(--{role})" for role in LIGHT.colours})


def _css_variables(theme: Theme) -> str:
    return "".join(f"--{role}:{colour};" for role, colour in theme.colours.items())


_STYLE = f"""
:root {{ color-scheme: light dark; {_css_variables(LIGHT)} }}
@media screen and (prefers-color-scheme: dark) {{ :root {{ {_css_variables(DARK)} }} }}
body {{ max-width: 40em; margin: 0 auto; padding: 4px 12px 24px; font: 15px system-ui, sans-serif;
  background: var(--surface); color: var(--ink); overflow-wrap: break-word }}
.pw-result > .pw-title:first-child {{ font-size: 1.3em }}
@media (max-width: 380px) {{
  body div.pw-result div table :is(th, td) {{ padding: 4px; font-size: 13px }}
}}
#board svg {{ display: block; margin-top: 8px; max-width: 100%; max-height: 70vh; height: auto }}
#controls:not([hidden]) {{ display: flex; gap: 8px; max-width: 26em; margin: 8px 0 }}
#controls input {{ flex: 1; min-width: 0; accent-color: var(--first) }}
#words {{ min-height: 5.6em; white-space: pre-line }}
button {{ min-height: 40px; padding: 0 14px; border: 1px solid var(--muted); border-radius: 8px;
  font: inherit; background: var(--paper); color: inherit; touch-action: manipulation }}
a {{ color: var(--first) }}
"""
_SCRIPT = """
const [board, words, controls, slider, back, next, data] =
  ["board", "words", "controls", "slider", "back", "next", "data"]
    .map((id) => document.getElementById(id));
const { pieces, steps } = JSON.parse(data.textContent);
function show(step) {
  slider.value = step;
  const [picture, text] = steps[slider.value];
  board.innerHTML = picture.map((number) => pieces[number]).join("");
  words.textContent = text;
}
slider.max = steps.length - 1;
slider.oninput = () => show(slider.value);
back.onclick = () => show(slider.valueAsNumber - 1);
next.onclick = () => show(slider.valueAsNumber + 1);
controls.hidden = false;
show(data.dataset.from === "end" ? slider.max : 0);
"""


def is_page(path: Path) -> bool:
    """Whether a file is a student's report, as `page` writes one."""
    opening = opening_of(path)
    return opening.startswith(b"<!doctype html>") and b"<main><style>\ndiv.pw-result" in opening


def page(title: str, body: str) -> str:
    """A whole web page round a report."""
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(one_line(title))}</title><style>{_STYLE}</style><main>{body}</main></html>"
    )


@speaking("en")
def picture_html(match: Match) -> str:
    """A picture of the last position, for a notebook."""
    image = _data_url("image/svg+xml", match._repr_svg_())
    advice = "To step through it, pass this grade’s lost_game to pw.Replay."
    picture = f'<div class="pw-note"><img src="{image}" alt="The last position"></div>'
    return picture + notes_html([*_status(match).splitlines(), advice])


@speaking("en")
def replay_html(match: Match) -> str:
    """The match with a slider, for a `page`. Where scripts are barred, its last position shows.

    One that was cut short opens there too, on the position that the bot could not answer.
    """
    # Most of a picture is the same from move to move, so each tag is written once.
    pieces: dict[str, int] = {}
    steps = []
    for scene, words in _steps(match):
        picture = to_svg(scene, _PAGE_THEME)
        numbers = [pieces.setdefault(tag, len(pieces)) for tag in re.findall("<[^<]*", picture)]
        steps.append((numbers, words))
    data = json.dumps({"pieces": [*pieces], "steps": steps}, separators=(",", ":"))
    data = data.replace("<", r"\u003c")
    opening = "start" if match.is_over else "end"
    return (
        f'<div id="board" role="img" aria-label="The board">{picture}</div>'
        '<div id="controls" hidden><button id="back">Back</button>'
        '<input id="slider" type="range" aria-label="Move"><button id="next">Next</button></div>'
        f'<div id="words" role="status">{escaped(words)}</div>{_download_html(match)}'
        f'<script id="data" type="application/json" data-from="{opening}">{data}</script>'
        f'<script type="module">{_SCRIPT}</script>'
    )


def _steps(whole: Match) -> Iterator[tuple[Scene, str]]:
    """A picture and words for the start and for each move. A roll goes with the move before it."""
    game = whole.game
    players = whole.players
    match = whole.rewind(max(0, len(whole.moves) - MOST_STEPS))

    def words(*lines: str) -> str:
        place = f"Move {len(match.moves):,} of {len(whole.moves):,}"
        return "\n".join([f"{place} · {_status(match)}", *lines])

    yield SHARED_SCREEN.picture(game, match.state, players), words()
    while len(match.moves) < len(whole.moves):
        done = len(match.moves)
        move_and_rolls = whole.moves[done : whole._after_chance(done + 1)]
        match, ply = match._play_for_viewers(*move_and_rolls)
        said = ply.words(SHARED_SCREEN, game, players)
        yield ply.picture(SHARED_SCREEN, game, players), words(said)


def _status(match: Match) -> str:
    """Whose turn it is or who won, and each seat's name, mark and score."""
    game = match.game
    if game.seats == 1:
        sides = [match.players[0].name]
    else:
        sides = [f"{player.name} ({player.mark})" for player in match.players]
    if game.shows_scores:
        sides = [f"{side}: {score:g}" for side, score in zip(sides, match.scores, strict=True)]
    return f"{SHARED_SCREEN.status(game, match.state, match.players)}\n{' · '.join(sides)}"


def _download_html(match: Match) -> str:
    with contextlib.suppress(SaveError):  # too long, or a game whose moves have no saved form
        url = _data_url("application/json", match.to_json())
        return (
            f'<div class="pw-note"><a download="lost-game.json" href="{url}">Save this game</a> '
            "for the Open button, or for <code>pw.Match.load</code>.</div>"
        )
    return ""


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(text.encode()).decode()}"
