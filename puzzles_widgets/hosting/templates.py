"""The templates of the served page and the exported ones, and the boards' pictures in them."""

from pathlib import Path

import jinja2

from puzzles_widgets.decks.names import shown_deck_name
from puzzles_widgets.drawing import LIGHT, Scene, Theme, to_svg
from puzzles_widgets.engine import Game, Match
from puzzles_widgets.engine.seats import translated_name
from puzzles_widgets.engine.viewers import SHARED_SCREEN
from puzzles_widgets.language import (
    current_language,
    gettext,
    isolated,
    ngettext,
    numeral,
    pgettext,
    text_direction,
)
from puzzles_widgets.ui.browser import palette, static
from puzzles_widgets.ui.icons import icon_styles

from .served_game import ServedGame

STATIC = Path(__file__).parent / "static"
_FOLLOWING_THE_PAGE = Theme("page", {role: f"var(--pw-{role})" for role in LIGHT.colours})


def templates(*folders: Path) -> jinja2.Environment:
    """The shared templates, and those in `folders`. They speak the language current at `render`."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, STATIC]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.i18n"],
    )
    environment.globals.update(
        current_language=current_language,
        gettext=gettext,
        isolated=isolated,
        ngettext=ngettext,
        numeral=numeral,
        palette=palette(),
        pgettext=pgettext,
        picture=picture,
        reading_styles=static("reading.css") + icon_styles(),
        sample_of=sample_of,
        scene_of=scene_of,
        shown_deck_name=shown_deck_name,
        text_direction=text_direction,
        translated_name=translated_name,
        text_size_script=static("storage.js", "text-size.js"),
        title_of=title_of,
    )
    return environment


def title_of(game: Game | type[Game]) -> str:
    return game.translated(game.title)


def scene_of(match: Match) -> Scene:
    return SHARED_SCREEN.picture(match.game, match.state, match.players)


def picture(scene: Scene) -> str:
    """An SVG that takes its colours from the page."""
    return to_svg(scene, _FOLLOWING_THE_PAGE)


def sample_of(game: ServedGame) -> str:
    """A game's picture on the choice of games."""
    match = game.sample() if game.sample else Match(game.rules(), seed=0)
    return picture(scene_of(match))
