"""`puzzles-widgets export`: from its flags to the boards of a page."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from puzzles_widgets.arena.runner.programs import as_script
from puzzles_widgets.export.destination import Destination
from puzzles_widgets.export.page import Board, write_page
from puzzles_widgets.hosting.games import GAMES
from puzzles_widgets.hosting.links import readers_for
from puzzles_widgets.hosting.served_game import FRIEND, ServedGame
from puzzles_widgets.hosting.terminal import CommandError

from .decks import load_decks
from .flags import flag_for
from .own_games import game_named, load_file


def export_games(
    *,
    path: str,
    game: str | None,
    deck_paths: Sequence[Path],
    deck_options: Mapping[str, Any],
    title: str | None,
    name: str | None,
    runtime: Path | None,
    language: str | None = None,
    force: bool = False,
    pass_mark: int | None = None,
    **flags: str | None,
) -> None:
    given = {option: text for option, text in flags.items() if text is not None}
    try:
        to = Destination.of(path, name, force=force)
        decks = load_decks(deck_paths, deck_options)
        rows = [game_named(game)] if game else GAMES
        games = {row.rules.name: row.with_decks(decks) for row in rows}
        taken = {option for each in games.values() for option in readers_for(each)}
        if foreign := {*given, *["deck"] * bool(decks)} - taken:
            titles = " or ".join(each.rules.title for each in games.values())
            raise ValueError(f"{flag_for(min(foreign))} is not an option of {titles}.")
        if given.get("opponent", "").casefold() == FRIEND:
            raise ValueError("A friend on another device needs a server: puzzles-widgets serve.")
        if given.get("opponent", "").endswith((".py", ".ipynb")) and len(games) > 1:
            raise ValueError("A bot plays one game. Say which, with --game.")
        # A course marks only what the teacher set, and options are for every board.
        has_examples = len(games) > 1 and not given and to.form != "scorm"
        with ExitStack() as widgets:
            if given.get("opponent", "").endswith(".ipynb"):
                script = as_script(Path(given["opponent"]).expanduser())
                given["opponent"] = str(widgets.enter_context(script))
            boards = {}
            for key, each in games.items():
                for number, (label, options) in enumerate(
                    _offers(each, given, decks, has_examples)
                ):
                    widget = widgets.enter_context(closing(each.open(None, **options)))
                    is_fresh = "seed" not in options and not widget.match.is_over
                    board = Board(widget, widget.match, label, is_fresh=is_fresh)
                    boards[f"{key}-{number}" if number else key] = board
            page = write_page(boards, to, title, runtime, language, pass_mark)
    except (ImportError, OSError, TypeError, ValueError) as error:
        raise CommandError(str(error)) from error
    print(f"Wrote {page}")


def _offers(
    game: ServedGame, given: Mapping[str, str], decks: Collection[str], has_examples: bool
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The label and options of each of a game's boards, the usual one first."""
    readers = readers_for(game)
    if given.get("opponent", "").endswith(".py"):
        readers["opponent"] = _bot_in
    options = {name: read(given[name]) for name, read in readers.items() if name in given}
    yield "", (usual := game.completed(options))
    for label, more in game.shortcuts.items():
        if (has_examples or more.get("deck") in decks) and {**usual, **more} != usual:
            yield label, game.completed({**usual, **more})


def _bot_in(path: str) -> Any:
    bot = getattr(load_file(Path(path)), "bot", None)
    if not callable(bot):
        raise ValueError(f"{path} must define a function called bot.")
    return bot
