"""The widget that plays any game: one viewer of a live game, with menus and buttons round it."""

import threading
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import ipywidgets
import traitlets

from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import HUMAN, Game, Match, Pause
from puzzles_widgets.engine.bots.calling import resolve
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.snapshot import Phase, Snapshot
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.options import check_seed
from puzzles_widgets.engine.scheduling.scheduler import usual_scheduler
from puzzles_widgets.engine.seats import has_people, is_in_room
from puzzles_widgets.engine.viewers import Viewer
from puzzles_widgets.language import gettext, in_this_language, isolated, speaking
from puzzles_widgets.language.current import checked_language

from .actions import Action, ActionRow, watching_controls
from .board.layer import Frame
from .board.presenter import Presenter, frame_for
from .board.surface import Space, Surface
from .browser import Shell
from .card import Card, explain
from .controls import Notice, box, button, set_shown
from .dialogs import Body, Dialog, NewGameDialog
from .fields import option_fields, seat_fields
from .host import current_host
from .menus import Menus
from .proctor import Proctor
from .room import check_may_start_another, fit_for_rooms, invites_friends, is_playing_in_room
from .starting import StartsWhenBuilt

_USUAL_THINK_TIME = 1.0


class GameWidget(Card, metaclass=StartsWhenBuilt):
    """A widget for a game, or a match to go on with. Each player == HUMAN, a level or a bot.

    `names` are the people's, and `language` is a tag such as "es".

    A subclass extends it through `actions`, `fields` and `overlay`. If it has `settings` of its
    own, `arrange` and `recall` turn them into a match and back.
    """

    match = traitlets.Instance(Match, read_only=True)
    closed = traitlets.Bool(False, read_only=True)
    paused = traitlets.Bool(False, help="Whether the bots are kept from moving.")
    speed = traitlets.Float(1.0, min=0.01, max=1000, help="Divides the length of every delay.")

    has_fair_overlay = False
    """Whether `overlay` gives no help. If not, a marked game shows none while it is in play."""

    link_to: Callable[[Match], str] | None = None
    """Makes a link to a match's position. Only a served page has one."""

    _first_game: Callable[[], None] | None = None
    _notice: Notice

    def __init__(
        self,
        game: Game | Match,
        players: Sequence[Any] | None = None,
        *,
        seed: int | None = None,
        think_time: float | None = None,
        match: Match | None = None,
        settings: Mapping[str, Any] | None = None,
        names: Sequence[str] | None = None,
        language: str | None = None,
    ) -> None:
        self._language_asked, self._language_spoken = language, checked_language(language)
        if not isinstance(match, Match | None):
            raise TypeError(f"match must be a Match, not {type(match).__name__}.")
        if isinstance(game, Match):
            match = game
            game = match.game
        seed, settings = check_seed(seed), settings or {}
        self._host = current_host.get()
        with self.speaking():
            self._live_game = live = self._make_live_game(
                game,
                scheduler=usual_scheduler(),
                seed=seed,
                think_time=_USUAL_THINK_TIME if think_time is None else think_time,
                own=settings,
                arrange=self.arrange,
                recall=self.recall,
                pace=self.pace,
                on_abandoned=in_this_language(lambda name: self._notice.say(_abandoned(name))),
            )
        if live.has_begun:  # in another tab, or on another device
            self._first_game = lambda: None
        elif match is None:
            seating: dict[str, Any] = {"players": players, "names": names}
            seating["opponent_starts"] = settings.get("opponent_starts", False)
            for player in live.settings.changed(game, seating).players:
                if player != HUMAN:
                    resolve(player, game.bots())
            self._first_game = lambda: live.new_game(seed, **seating)
        else:
            resumed = match if think_time is None else match.with_settings(think_time=think_time)
            self._first_game = lambda: live.resume(resumed, players, names)
        self._viewer = self._host.viewer if self._host else Viewer()
        self._game_id = 1
        self._was_failed = self._is_unseen = False
        self._closing = threading.Lock()
        with self.speaking():
            super().__init__()
            self._build()

    def _start_first_game(self) -> None:
        if first_game := self._first_game:
            self._first_game = None
            try:
                first_game()
                with self.speaking():
                    self._actions.offer([self._fit(action) for action in self.actions()])
            except BaseException:
                super().close()
                raise
            self._live.subscribe(self._viewer, self._show)

    @property
    def _live(self) -> LiveGame:
        self._start_first_game()  # A subclass may use the game before its `__init__` has ended.
        return self._live_game

    @property
    def _now(self) -> Snapshot:
        return self._live.seen_by(self._viewer)

    @traitlets.default("match")
    def _first_match(self) -> Match:
        return self._now.match

    # Playing

    def play(self, move: Any) -> None:
        """Make a person's move."""
        self._live.play(self._now.seat, move)

    def undo(self) -> None:
        """Take back a person's last move and the replies to it, if there is one."""
        self._live.undo(self._viewer)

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
        check_may_start_another(self.match)
        if self._host and invites_friends(changes):
            self._host.invite(*self._live.deal_for_room(**changes))
        else:
            self._live.new_game(seed, **changes)

    def resume(self, match: Match, players: Sequence[Any] | None = None) -> None:
        """Go on with a match of this game. Its seats say who plays, unless `players` does."""
        self._live.resume(match, players)

    def close(self) -> None:
        """Free every model, timer and thread, and leave a line that says so."""
        if self.comm is None or not self._closing.acquire(blocking=False):
            return
        self._presenter.stop()
        game = self._live.game
        still_running = self._live.leave(self._viewer)
        with self.speaking():
            closed = gettext("{game} is closed.").format(game=isolated(game.translated(game.title)))
            self._shell.leave_line(" ".join([closed, *map(_abandoned, still_running)]))
        self._body.dismiss()
        super().close()
        self.set_trait("closed", True)

    @property
    def settings(self) -> Mapping[str, Any]:
        """What the game in play was started with."""
        return self._live.settings.as_dict()

    @property
    def seconds_played(self) -> float | None:
        """The time from this game's first move until now, or its end. None if that is unknown."""
        return self._live.seconds_played()

    # For subclasses

    @property
    def may_help(self) -> bool:
        """False during a game with another device, in which nothing may help one player."""
        return not is_playing_in_room(self.match)

    def speaking(self) -> AbstractContextManager[None]:
        """A block in this widget's language. Hooks and buttons are in one already."""
        return speaking(self._language_spoken)

    def show_problem(self, text: str) -> None:
        """Say what is wrong: in the New Game dialog if it is open, or else above the board."""
        dialog = self._body.dialog
        (dialog.problem if isinstance(dialog, NewGameDialog) else self._notice).say(text)

    def actions(self) -> list[Action]:
        """The buttons under the board."""
        return [
            Action(
                gettext("Play Again"),
                self.new_game,
                shown=lambda match: match.is_over,
                is_main=True,
            ),
            Action(
                gettext("Undo"),
                self.undo,
                shown=lambda _: self._live.allows_undo and self._now.shows_undo,
                enabled=lambda _: self._now.undo_point is not None,
            ),
        ]

    def fields(self) -> dict[str, ipywidgets.Widget]:
        """New widgets for the New Game dialog, by setting. Each has a `value`."""
        game, settings = self._live.game, self._live.settings
        if is_in_room(self.match.players):
            return option_fields(game, settings)
        return option_fields(game, settings) | seat_fields(game, settings, bool(self._host))

    def overlay(
        self, match: Match, scene: Scene, should_stop: Callable[[], bool]
    ) -> Iterable[Scene | None] | None:
        """Scenes to show in turn in place of `scene`, while a person may move or the game is over.

        Return a generator for slow work: it runs on a thread of its own, until `should_stop()`.
        A browser and a server give it none, so yield often: None leaves the scene as it is.
        """
        return None

    def pace(self, pauses: Sequence[Pause]) -> Sequence[Pause]:
        """The game's pauses for one move, as this widget wants them."""
        return pauses

    def arrange(self, settings: Mapping[str, Any], seed: int) -> Match:
        """The match that a new game starts from."""
        return self._live.arrange(settings, seed)

    def recall(self, match: Match) -> dict[str, Any]:
        """The settings for more games like a resumed one."""
        return self._live.recall(match)

    def is_preference(self, name: str, chosen: Any, as_set: Any) -> bool:
        """Whether a marked game still counts with this setting changed."""
        return False

    def give_help(self, label: str, run: Callable[[], object]) -> None:
        """Run help that is behind a button other than an Action. A marked game asks first."""
        with self.speaking():
            self._start_first_game()
            self._proctor.ask_to_void(label, Void.HELPED, run)

    def refresh(self) -> None:
        """Ask for the overlay again."""
        self._presenter.refresh()

    def in_background(self, work: Callable[[Callable[[], bool]], object]) -> None:
        """Run `work(should_stop)` on a thread. It is told to stop once the game moves on.

        In a browser it is told so after a quarter of a second, unless it is a generator function.
        On a server it must be one.
        """
        with self.speaking():
            self._live.in_background(work)

    def show_dialog(self, title: str, content: ipywidgets.Widget) -> None:
        """Lay a widget over the board. It is closed when the dialog is."""
        with self.speaking():
            dialog = Dialog(title, [content], [button(gettext("Close"), self._body.go_back)])
        if isinstance(content, Card):
            dialog.add_class("pw-panel")
        self._start_first_game()
        self._body.show(dialog)

    # The parts that an exercise replaces

    def _make_live_game(self, game: Game, **keywords: Any) -> LiveGame:
        make = self._host.live_game if self._host else LiveGame
        return make(game, **keywords)

    def _make_heading(self) -> ipywidgets.Widget:
        game = self._live_game.game
        self._menus = Menus(
            self, game, self._perform, self._body, self._shell, self._notice, self._proctor
        )
        return self._menus

    def _update_heading(self, snapshot: Snapshot) -> None:
        self._menus.update(snapshot.match)

    def _block_heading(self, is_blocked: bool) -> None:
        self._menus.block(is_blocked)

    def _frame_for(self, snapshot: Snapshot) -> Frame:
        return frame_for(snapshot)

    # The buttons

    def _build(self) -> None:
        game = self._live_game.game
        self._notice = Notice()
        self._surface = Surface(game.translated(game.title), self._click, self._on_seen)
        self._presenter = Presenter(
            self._surface, self._live_game, self._frame_for, self._overlay, self._on_frame
        )
        self._body = Body(self._surface, self._on_dialog)
        self._shell = Shell(self, self._body.answer)
        self._proctor = Proctor(
            self._live_game, self._body, self._perform, self.refresh, self.is_preference
        )
        self._watching = box(watching_controls(self), "pw-row")
        self._actions = ActionRow(self._act, self._watching)
        self.children += (
            self._shell,
            self._make_heading(),
            self._notice,
            self._body,
            self._actions,
        )

    def _fit(self, action: Action) -> Action:
        is_undo = action.run == self.undo
        guarded = self._proctor.guard(action, Void.UNDONE if is_undo else Void.HELPED)
        return fit_for_rooms(guarded, is_undo=is_undo, is_new_game=action.is_main)

    def _act(self, action: Action) -> None:
        """A press may arrive after its button has gone, or after a dialog has opened."""
        if self._body.dialog is None and action.shown(self.match) and action.enabled(self.match):
            self._perform(action.run)

    def _perform(self, run: Callable[[], object]) -> None:
        """Errors in a button's handler would otherwise be seen by nobody."""
        if not self._was_failed:
            self._notice.say("")
        try:
            run()
        except Exception as error:
            self._notice.say(explain(error))

    def _on_dialog(self) -> None:
        """Nothing outside an open dialog acts on the game."""
        is_open = self._body.dialog is not None
        self._block_heading(is_open)
        self._actions.block(is_open)
        self._attend()

    # Between the page and the live game

    def _click(self, game_id: int, moves: Sequence[Hashable]) -> bool:
        if self._body.dialog:
            return False
        try:
            return self._live.click(self._now.seat, game_id, moves)
        except Exception as error:
            self._live.fail(error, game_id=game_id)
            return True
        finally:
            self._presenter.catch_up()  # The page drops its preview as soon as this returns.

    def _on_seen(self, space: Space | None) -> None:
        self._is_unseen = space is None
        if space:
            try:
                self._live.lay_out(self._viewer, *space)
            except Exception as error:
                self._live.fail(error)
        self._attend()

    def _attend(self) -> None:
        is_looking = not self._is_unseen and self._body.dialog is None
        self._live.attend(self._viewer, is_looking=is_looking)

    def _show(self, snapshot: Snapshot) -> None:
        if snapshot.game_id != self._game_id:
            self._game_id = snapshot.game_id
            self._notice.say("")
            self._body.dismiss()
            self.paused = self._live.is_held
        if snapshot.error or self._was_failed:
            self._notice.say(explain(snapshot.error) if snapshot.error else "")
        self._was_failed = snapshot.error is not None
        try:
            self._presenter.show(snapshot)
        finally:
            self.set_trait("match", snapshot.match)

    def _overlay(
        self, match: Match, scene: Scene, should_stop: Callable[[], bool]
    ) -> Iterable[Scene | None] | None:
        if is_playing_in_room(match) or (self._proctor.is_at_stake and not self.has_fair_overlay):
            return None
        return self.overlay(match, scene, should_stop)

    def _on_frame(self, snapshot: Snapshot) -> None:
        match = snapshot.match
        self._update_heading(snapshot)
        if snapshot.phase is not Phase.PAUSING or not match.is_over:
            self._actions.update(match)
            set_shown(self._watching, not (has_people(match.players) or match.is_over))

    @traitlets.observe("paused", "speed")
    def _on_pace(self, _: object) -> None:
        self._live.speed = self.speed
        self._live.hold(self.paused)

    def _svg(self) -> str:
        return self.match._repr_svg_()

    def __repr__(self) -> str:
        return f"<{self._live_game.game.title} widget>"


def _abandoned(bot: str) -> str:
    words = gettext("{name} did not stop when told to, so it was abandoned.")
    return words.format(name=isolated(bot))
