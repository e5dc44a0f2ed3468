"""The Game and Help menus, and what their items do."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from operator import methodcaller

import ipywidgets

from puzzles_widgets.engine import Game, Match, SaveError, in_worker
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.seats import is_in_room
from puzzles_widgets.language import gettext, glossed, translatable
from puzzles_widgets.version import __version__

from .browser import Shell
from .controls import BareBox, CautiousButton, Notice, UploadButton, box, button, set_shown, words
from .dialogs import Body, NewGameDialog, Question, paragraphs
from .proctor import Proctor
from .room import check_may_start_another, may_save

_ABOUT = translatable(
    "Game widgets for Jupyter, on an engine for your own games and bots. Free software under the "
    "BSD 3-Clause licence.\n\n"
    "Memory and Dots and Boxes follow two Java programs that Michael Leonhard wrote in 2005."
)


class Menus(BareBox):
    """The menus of a GameWidget. Each item runs through `perform`, which shows what it raises."""

    def __init__(
        self,
        widget: ipywidgets.Widget,
        game: Game,
        perform: Callable[[Callable[[], object]], None],
        body: Body,
        shell: Shell,
        notice: Notice,
        proctor: Proctor,
    ) -> None:
        def menu(title: str, *items: ipywidgets.Button) -> ipywidgets.Box:
            return box([words(title, "pw-title"), *items], "pw-menu")

        def item(label: str, run: Callable[[], object]) -> ipywidgets.Button:
            return button(label, lambda: perform(run))

        def text(title: str, first: str, rest: Callable[[], str]) -> ipywidgets.Button:
            return item(title, lambda: widget.show_dialog(title, paragraphs(first, rest())))

        def cautious(label: str, run: Callable[[bool], object]) -> CautiousButton:
            return CautiousButton(label, lambda asks: self._act(lambda: run(asks)))

        self._widget, self._perform, self._body, self._shell = widget, perform, body, shell
        self._proctor = proctor
        self._open_button = UploadButton(
            gettext("Open"), lambda files: self._act(lambda: self._open(files)), notice.say
        )
        self._game_items = [
            cautious(gettext("New Game"), self._ask_for_new_game),
            button(gettext("Save"), lambda: self._act(self._save)),
            self._open_button,
            cautious(gettext("Exit"), self._exit),
        ]
        game_menu = menu(gettext("Game"), *self._game_items)
        help_menu = menu(
            gettext("Help"),
            text(gettext("How to Play"), game.translated(game.how_to_play), body.board.controls),
            text(gettext("About"), f"puzzles_widgets {__version__}", lambda: gettext(_ABOUT)),
        )
        super().__init__([game_menu, help_menu], _dom_classes=["pw-menus"])

    def update(self, match: Match) -> None:
        set_shown(self._open_button, not is_in_room(match.players))

    def block(self, is_blocked: bool) -> None:
        """Disable the Game menu, or give it back. Help changes nothing, and stays."""
        for item in self._game_items:
            item.disabled = is_blocked

    def _act(self, run: Callable[[], object]) -> None:
        """A press may have been on its way when a dialog opened."""
        if self._body.dialog is None:
            self._perform(run)

    def _ask_for_new_game(self, asks: bool) -> None:
        check_may_start_another(self._widget.match)
        if fields := self._widget.fields():
            self._body.show(NewGameDialog(fields, self._widget.new_game, self._body.dismiss))
        else:
            self._leave(gettext("New Game"), self._widget.new_game, asks)

    def _exit(self, asks: bool) -> None:
        self._leave(gettext("Exit"), self._widget.close, asks)

    def _leave(self, label: str, run: Callable[[], object], asks: bool) -> None:
        match = self._widget.match
        is_kept = match.is_over or is_in_room(match.players)
        if not asks or len(match.moves) == match.setup or is_kept:
            run()
            return
        if self._proctor.is_at_stake:
            warning = gettext("It is not over yet, so it has no score.")
        else:
            warning = gettext("It is not over yet. To go on with it later, use Save first.")
        title = gettext("Leave this game?")
        leave = partial(self._perform, run)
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
        # By name, as cloudpickle would copy a class method's code.
        read = methodcaller("from_json", next(iter(files.values())), [match.game])
        with _opening():
            opened = in_worker(read, Match)

        def resume() -> None:
            with _opening():
                self._widget.resume(opened)

        warning = gettext("A game that is opened does not count, and it takes this one’s place.")
        self._proctor.ask(gettext("Open"), warning, resume)


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except SaveError as error:
        gist = gettext("This file cannot be opened as a saved game here.")
        raise SaveError(glossed(error, gist)) from error
