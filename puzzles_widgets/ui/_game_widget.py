"""The widget that plays any game."""

import dataclasses
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import ipywidgets
import traitlets

from ..drawing import Scene
from ..engine import HUMAN, Game, Match, Pause, check_seconds, options_of
from ..engine._chance import check_seed
from ..engine._game import check_is_game
from ..engine._live import Live
from ..engine._match import shown_view
from ..engine._moment import Moment, Phase
from ..engine._scheduler import Scheduler, Threads
from . import _seating
from ._actions import Action, ActionRow
from ._card import Card
from ._chrome import Body, menu_bar
from ._dialogs import ABOUT, CONTROLS, Dialog, LeaveDialog, NewGameDialog, paragraphs
from ._errors import explain
from ._parts import CautiousButton, Notice, UploadButton, box, button, set_shown
from ._presenter import Presenter
from ._setup import Opening, Setup, option_values
from ._shell import Shell
from ._surface import Space, Surface
from ._watching import watching_controls

_ABANDONED = "{} did not stop when told to, so its thread was abandoned."


class GameWidget(Card):
    """Plays a game, or goes on with a match. Each player is HUMAN, a level or a bot function.

    A subclass extends it through `actions`, `fields` and `overlay`. If it has `settings` of its
    own, `arrange` and `recall` turn them into a match and back.
    """

    match = traitlets.Instance(Match, read_only=True)
    closed = traitlets.Bool(False, read_only=True)
    paused = traitlets.Bool(False, help="Whether the bots are kept from moving.")
    speed = traitlets.Float(1.0, min=0.01, max=1000, help="Divides the length of every delay.")

    def __init__(
        self,
        game: Game | Match,
        players: Sequence[Any] | None = None,
        *,
        seed: int | None = None,
        think_time: float = 1.0,
        match: Match | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        # All that can be wrong with the arguments is found before any model is made.
        if isinstance(game, Match):
            match = game
            game = match.game
        think_time, seed = check_seconds("think_time", think_time), check_seed(seed)
        self._setup = Setup(check_is_game(game), settings or {}, seed, self.arrange, self.recall)
        if match is None:
            opening = self._setup.fresh({"players": players}, seed)
        else:
            opening = self._setup.resumed(match, players)
        scene = opening.match.game.draw(shown_view(opening.match), opening.match.players)
        if not isinstance(scene, Scene):
            raise TypeError(f"{type(game).__name__}.draw must return a Scene, not {scene!r}.")

        super().__init__()
        self._was_failed = False
        self._space: Space | None = None
        self._is_unseen = False
        self._awaits_layout = False
        self._closing = threading.Lock()
        self._live = Live(
            Threads(),
            show=self._show,
            pauses=lambda step, players: self.pace(
                self._live.moment.match.game.pauses(step, players)
            ),
            on_abandoned=lambda name: self._notice.say(_ABANDONED.format(name)),
            think_time=think_time,
        )
        self._build()
        self._begin(opening)

    # Playing

    def play(self, move: Any) -> None:
        """Make a person's move."""
        self._live.play(move)

    def undo(self) -> None:
        """Take back a person's last move and the replies to it, if there is one."""
        if not self._setup.allows_undo:
            raise RuntimeError(f"{self._game.title} has no Undo: it would be a free peek.")
        self._live.undo()

    def step(self) -> None:
        """Pause the bots after one more move."""
        self.paused = True
        self._live.step()

    def wait(self, timeout: float | None = None) -> None:
        """Return once a person may move or the game has ended. Raises what stopped the game."""
        self._live.wait(timeout)
        self._presenter.catch_up()

    def new_game(self, *, seed: int | None = None, **changes: Any) -> None:
        """Start again, with changes to the game's options, `players`, `opponent` and the like."""
        self._begin(self._setup.fresh(changes, seed))

    def resume(self, match: Match, players: Sequence[Any] | None = None) -> None:
        """Go on with a match of this game. Its names say who plays, unless `players` does."""
        self._begin(self._setup.resumed(match, players))

    def close(self) -> None:
        """Free every model, timer and thread, and leave a line that says so."""
        if self.comm is None or not self._closing.acquire(blocking=False):
            return
        self._presenter.stop()
        abandoned = [_ABANDONED.format(name) for name in self._live.close()]
        self._shell.leave_line(" ".join([f"{self._game.title} is closed.", *abandoned]))
        self._body.dismiss()
        super().close()
        self.set_trait("closed", True)

    @property
    def settings(self) -> Mapping[str, Any]:
        """What the game in play was started with."""
        return dict(self._setup.settings)

    # For subclasses

    def actions(self) -> list[Action]:
        """The buttons under the board."""
        return [
            Action("Play Again", self.new_game, shown=lambda match: match.is_over, is_main=True),
            Action(
                "Undo",
                self.undo,
                shown=lambda _: self._setup.allows_undo and not self._is_watching,
                enabled=lambda _: self._live.moment.undo_point is not None,
            ),
        ]

    def fields(self) -> dict[str, ipywidgets.Widget]:
        """New widgets for the New Game dialog, by setting. Each has a `value`."""
        spinners = {
            option.name: ipywidgets.BoundedIntText(
                self._setup.settings[option.name],
                min=option.low,
                max=option.high,
                description=option.label,
            )
            for option in options_of(self._game)
            if option.name in self._setup.settings
        }
        return spinners | _seating.seat_fields(
            self._game, self._setup.settings, self._setup.own_bots, self._setup.has_watched
        )

    def overlay(
        self, match: Match, scene: Scene, should_stop: Callable[[], bool]
    ) -> Iterable[Scene] | None:
        """Scenes to show in turn in place of `scene`, while a person may move or the game is over.

        Return a generator for slow work: it runs on a thread of its own, until `should_stop()`.
        """
        return None

    def pace(self, pauses: Sequence[Pause]) -> Sequence[Pause]:
        """The game's pauses for one move, as this widget wants them."""
        return pauses

    def arrange(self, settings: Mapping[str, Any], seed: int) -> Match:
        """The match that a new game starts from."""
        options = {name: settings[name] for name in option_values(self._game)}
        if _seating.may_play_alone(self._game):
            options["seats"] = 1 if settings["opponent"] is None else 2
        return Match(dataclasses.replace(self._game, **options), seed=seed)

    def recall(self, match: Match) -> dict[str, Any]:
        """The settings for more games like a resumed one."""
        return option_values(match.game)

    def refresh(self) -> None:
        """Ask for the overlay again."""
        self._presenter.refresh()

    def in_background(self, work: Callable[[Callable[[], bool]], None]) -> None:
        """Run `work(should_stop)` on a thread. It is told to stop once the game moves on."""
        self._live.in_background(work)

    def show_dialog(self, title: str, content: ipywidgets.Widget) -> None:
        """Lay a widget over the board. It is closed when the dialog is."""
        dialog = Dialog(title, [content], [button("Close", self._body.dismiss)])
        if isinstance(content, Card):
            dialog.add_class("pw-panel")
        self._body.show(dialog)

    # Starting a game

    def _begin(self, opening: Opening) -> None:
        self._setup.adopt(opening)
        self._notice.say("")
        self._body.dismiss()
        if HUMAN in opening.players:
            self.paused = False
        match = opening.match
        # A game that was begun elsewhere keeps its cards where they were.
        is_new = len(match.moves) == match.setup
        self._awaits_layout = is_new and not self._space
        if is_new and self._space:
            match = match._with(game=match.game.laid_out_for(*self._space))
        self._live.start(match, opening.thinkers())

    def _lay_out(self) -> None:
        """Suit a game to its space, if it began before any page had said how much there is."""
        if self._awaits_layout and self._space:
            moment, self._awaits_layout = self._live.moment, False
            game = moment.match.game.laid_out_for(*self._space)
            if game is not moment.match.game and not self._live.lay_out(moment.game_id, game):
                self._awaits_layout = moment.game_id == self._live.moment.game_id

    def _restart_on(self, scheduler: Scheduler) -> None:
        """For WidgetDriver."""
        self._live.scheduler = scheduler
        self._begin(self._setup.opening)

    @property
    def _game(self) -> Game:
        return self._setup.game

    # The page

    def _build(self) -> None:
        def item(label: str, run: Callable[[], object]) -> ipywidgets.Button:
            return button(label, lambda: self._perform(run))

        def text(title: str, *texts: str) -> ipywidgets.Button:
            return item(title, lambda: self.show_dialog(title, paragraphs(*texts)))

        def cautious(label: str, run: Callable[..., object]) -> CautiousButton:
            ask = partial(run, is_cautious=True)
            return CautiousButton(label, lambda: self._perform(run), lambda: self._perform(ask))

        self._notice = Notice()
        self._surface = Surface(self._game.title, self._click, self._on_seen)
        self._presenter = Presenter(self._surface, self._live, self.overlay, self._suit_buttons)
        self._body = Body(self._surface, self._suspend_if_unseen)
        self._shell = Shell(self, self._body.answer)
        self._watching = box(watching_controls(self), "pw-row")
        self._actions = ActionRow(self.actions(), self._act, self._watching)
        game_menu = [
            cautious("New Game", self._ask_for_new_game),
            item("Save", lambda: self._shell.download(self._file_name, self.match.to_json())),
            UploadButton("Open", self._open, self._notice.say),
            cautious("Exit", self._exit),
        ]
        help_menu = [text("How to Play", self._game.how_to_play, CONTROLS), text("About", ABOUT)]
        menus = menu_bar({"Game": game_menu, "Help": help_menu})
        self.children += (self._shell, menus, self._notice, self._body, self._actions)

    @property
    def _file_name(self) -> str:
        return f"{self._game.name}.json"

    @property
    def _is_watching(self) -> bool:
        return not any(player.is_person for player in self._live.moment.players)

    @property
    def _is_in_play(self) -> bool:
        return len(self.match.moves) > self.match.setup and not self.match.is_over

    def _ask_for_new_game(self, *, is_cautious: bool = False) -> None:
        if isinstance(self._body.dialog, NewGameDialog):
            return
        if fields := self.fields():
            self._body.show(NewGameDialog(fields, self.new_game, self._body.dismiss))
        else:
            self._leave("New Game", self.new_game, is_cautious=is_cautious)

    def _exit(self, *, is_cautious: bool = False) -> None:
        self._leave("Exit", self.close, is_cautious=is_cautious)

    def _leave(self, label: str, run: Callable[[], object], *, is_cautious: bool) -> None:
        if is_cautious and self._is_in_play:
            self._body.show(LeaveDialog(label, lambda: self._perform(run), self._body.dismiss))
        else:
            run()

    def _act(self, action: Action) -> None:
        """A second press may arrive after the first has taken its button away."""
        if action.shown(self.match) and action.enabled(self.match):
            self._perform(action.run)

    def _open(self, files: Mapping[str, bytes]) -> None:
        data = next(iter(files.values()))
        self._perform(lambda: self.resume(Match.from_json(data, [self._game])))

    def _perform(self, run: Callable[[], object]) -> None:
        """Errors in a button's handler would otherwise be seen by nobody."""
        if not self._was_failed:
            self._notice.say("")
        try:
            run()
        except Exception as error:
            self._notice.say(explain(error))

    def _click(self, game_id: int, moves: Sequence[Hashable]) -> bool:
        try:
            return self._live.click(game_id, moves)
        except Exception as error:
            self._live.fail(error, game_id=game_id)
            return True
        finally:
            self._presenter.catch_up()  # The page drops its preview as soon as this returns.

    def _on_seen(self, space: Space | None) -> None:
        self._space, self._is_unseen = space or self._space, space is None
        try:
            self._lay_out()
        except Exception as error:
            self._live.fail(error)
        self._suspend_if_unseen()

    def _suspend_if_unseen(self) -> None:
        self._live.suspend(self._is_unseen or self._body.dialog is not None)

    def _show(self, moment: Moment) -> None:
        if moment.error:
            self._notice.say(explain(moment.error))
        elif self._was_failed:
            self._notice.say("")
        self._was_failed = moment.error is not None
        try:
            self._presenter.show(moment)
        finally:
            self.set_trait("match", moment.match)
        self._lay_out()

    def _suit_buttons(self, moment: Moment) -> None:
        if moment.phase is not Phase.PAUSING or not moment.match.is_over:
            self._actions.suit(moment.match)
            set_shown(self._watching, self._is_watching and not moment.match.is_over)

    @traitlets.observe("paused", "speed")
    def _on_pace(self, _: object) -> None:
        self._live.speed = self.speed
        self._live.hold(self.paused)

    def _svg(self) -> str:
        return self.match._repr_svg_()

    def __repr__(self) -> str:
        return f"<{self._game.title} widget>"
