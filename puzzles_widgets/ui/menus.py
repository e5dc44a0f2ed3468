"""The Game and Help menus, and what their items do."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from operator import methodcaller

import ipywidgets

from puzzles_widgets.engine import Game, Match, SaveError, in_worker
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.seats import is_in_room
from puzzles_widgets.language import gettext, glossed, translatable
from puzzles_widgets.version import __version__

from .board.surface import Surface
from .controls import (
    BareBox,
    CautiousButton,
    UploadButton,
    box,
    button,
    set_shown,
    text_label,
)
from .dialogs import Body, NewGameDialog, Question, paragraphs
from .errors import ErrorNotice
from .proctor import Proctor
from .room import check_may_start_another, may_save
from .shell import Shell

_ABOUT = translatable(
    "Game widgets for Jupyter, on an engine for your own games and bots. Free software under the "
    "BSD 3-Clause licence.\n\n"
    "Memory and Dots and Boxes follow two Java programs that Michael Leonhard wrote in 2005."
)


class Menus(BareBox):
    """The menus of a GameWidget. What an item raises is shown in `notice`."""

    def __init__(
        self,
        widget: ipywidgets.Widget,
        game: Game,
        body: Body,
        shell: Shell,
        notice: ErrorNotice,
        proctor: Proctor,
    ) -> None:
        self._widget = widget
        self._body = body
        self._shell = shell
        self._notice = notice
        self._proctor = proctor
        self._open_button = UploadButton(
            gettext("Open"), partial(self._act, self._open), notice.say
        )
        self._game_items = [
            CautiousButton(gettext("New Game"), partial(self._act, self._ask_for_new_game)),
            button(gettext("Save"), partial(self._act, self._save)),
            self._open_button,
            CautiousButton(gettext("Exit"), partial(self._act, self._exit)),
        ]
        help_items = [
            button(gettext("How to Play"), lambda: notice.perform(partial(self._show_rules, game))),
            button(gettext("About"), lambda: notice.perform(self._show_about)),
        ]
        menus = [_menu(gettext("Game"), self._game_items), _menu(gettext("Help"), help_items)]
        super().__init__(menus, _dom_classes=["pw-menus"])

    def update(self, match: Match) -> None:
        set_shown(self._open_button, not is_in_room(match.players))

    def block(self, is_blocked: bool) -> None:
        """Disable the Game menu, or give it back. Help changes nothing, and stays."""
        for item in self._game_items:
            item.disabled = is_blocked

    def _act(self, run: Callable[..., object], *arguments: object) -> None:
        """Run an item of the Game menu, unless a dialog opened while the press was on its way."""
        if self._body.dialog is None:
            self._notice.perform(partial(run, *arguments))

    def _show_rules(self, game: Game) -> None:
        self._widget.show_dialog(gettext("How to Play"), how_to_play(game, self._body.board))

    def _show_about(self) -> None:
        about = paragraphs(f"puzzles_widgets {__version__}", gettext(_ABOUT))
        self._widget.show_dialog(gettext("About"), about)

    def _ask_for_new_game(self, asks: bool) -> None:
        check_may_start_another(self._widget.match)
        if fields := self._widget.fields():
            self._body.show(NewGameDialog(fields, self._widget.new_game, self._body.dismiss))
        else:
            self._leave(gettext("New Game"), self._widget.new_game, asks)

    def _exit(self, asks: bool) -> None:
        self._leave(gettext("Exit"), self._widget.close, asks)

    def _leave(self, label: str, run: Callable[[], object], asks: bool) -> None:
        """Run an item that ends the game in play. With `asks`, ask first if moves would be lost."""
        match = self._widget.match
        has_begun = len(match.moves) > match.setup
        would_be_lost = has_begun and not match.is_over and not is_in_room(match.players)
        if not (asks and would_be_lost):
            run()
            return
        if self._proctor.is_at_stake:
            warning = gettext("It is not over yet, so it has no score.")
        else:
            warning = gettext("It is not over yet. To go on with it later, use Save first.")
        title = gettext("Leave this game?")
        leave = partial(self._notice.perform, run)
        self._body.show(Question(title, warning, label, leave, self._body.dismiss))

    def _save(self) -> None:
        match = self._widget.match
        if not may_save(match):
            raise RuntimeError(
                gettext(
                    "This game can be saved once it is over. Until then, the file would give away "
                    "what is hidden."
                )
            )
        try:
            text = in_worker(match.to_json)
        except SaveError as error:
            raise SaveError(glossed(error, gettext("This game cannot be saved."))) from error
        download = partial(self._shell.download, f"{match.game.name}.json", text)
        self._proctor.ask_to_void(gettext("Save"), Void.SAVED, download)

    def _open(self, files: Mapping[str, bytes]) -> None:
        match = self._widget.match
        if is_in_room(match.players):
            return
        data = next(iter(files.values()))
        # By name, as cloudpickle would copy a class method's code.
        read = methodcaller("from_json", data, [match.game])
        with _opening():
            opened = in_worker(read, Match)

        def resume() -> None:
            with _opening():
                self._widget.resume(opened)

        warning = gettext("A game that is opened does not count, and it takes this one’s place.")
        self._proctor.ask(gettext("Open"), warning, resume)


def how_to_play(game: Game, board: Surface) -> ipywidgets.HTML:
    """A game's rules, and how its board is worked."""
    return paragraphs(game.translated(game.how_to_play), board.controls())


def _menu(title: str, items: Sequence[ipywidgets.Button]) -> ipywidgets.Box:
    return box([text_label(title, "pw-title"), *items], "pw-menu")


@contextmanager
def _opening() -> Iterator[None]:
    """Put a SaveError in the player's language."""
    try:
        yield
    except SaveError as error:
        gist = gettext("This file cannot be opened as a saved game here.")
        raise SaveError(glossed(error, gist)) from error
