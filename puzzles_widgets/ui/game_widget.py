"""The widget that plays any game: one viewer of a live game, with menus and buttons round it."""

import threading
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import ipywidgets
import traitlets

from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import Game, Match, Pause, State
from puzzles_widgets.engine.live.adaptive import Rung, can_adapt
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
from .board.surface import Surface
from .controls import box, button, set_shown
from .dialogs import Body, Dialog, NewGameDialog
from .errors import ErrorNotice
from .fields import option_fields, seat_fields
from .first_game import StartsWhenBuilt, plan_first_game
from .host import current_host
from .ladder import LadderNote
from .menus import Menus
from .messages import Space
from .proctor import Proctor
from .room import check_may_start_another, fit_for_rooms, invites_friends, is_playing_in_room
from .shell import Shell
from .themed_box import ThemedBox

_USUAL_THINK_TIME = 1.0


class GameWidget(ThemedBox, metaclass=StartsWhenBuilt):
    """A widget that plays any game. It is an ipywidgets box, so it also fits in a layout of yours.

    - `game`: a Game, or a Match to go on with.
    - `players`: who plays, in order of seat. Each is "human", a level's name or a bot. Against one
      person, "adaptive" goes up a level after a win and down after a loss. The browser keeps it.
    - `seed`: a whole number that fixes the deals and the bots' random choices, in this game and
      those after it. By default it is random.
    - `think_time`: the seconds that a bot is told it has for a move, by default 1.
    - `match`: a Match to go on with. It brings its players and settings.
    - `settings`: a subclass's own settings, with their first values. A saved game keeps those
      that are numbers, text or booleans, and `recall` must work out any others.
    - `names`: the people's names, of up to 100 characters. By default they are "You", or
      "Player 1" and "Player 2".
    - `language`: a tag such as "es", for all that a player reads or hears.
    - `start`: a state to begin from, in place of the deal. Play Again and New Game return to it,
      unless an option of the game is changed. Without `players`, the person moves first.

    A bad value raises at once. An error in a bot or an observer stops the game, and shows in the
    widget. Bots and delays pause once the widget is no longer shown anywhere. They go on when it
    is shown again, or at `play`, `wait`, `step` or `new_game`.

    Two CSS variables size the board. `--pw-reserved`, by default `330px`, is how much of the
    window's height it leaves for everything else. `--pw-grow` multiplies its greatest size.

    A subclass extends it through hooks. The first game starts when the subclass's `__init__` ends,
    or earlier if that uses the game. A hook may run on any thread, and more than once for a move,
    so it should change nothing. They are called in this order:

    - For a new game `arrange`, or for a match that is resumed `recall`.
    - Before the first frame, `actions`.
    - For a move, `pace`.
    - For a frame, `overlay`, each action's `shown` and `enabled`, and the observers of `match`.
    - When New Game is pressed, `fields`, and then `new_game` with their values.
    """

    match = traitlets.Instance(Match, read_only=True)
    """The game so far, as a read-only trait.

    An observer is called for every move, in order, on whichever thread made it. The call comes as
    soon as the move is decided, so the board may still be showing a pause.
    """
    closed = traitlets.Bool(False, read_only=True)
    """Whether the widget has been closed, as a read-only trait."""
    paused = traitlets.Bool(False)
    """Whether the bots are kept from moving. A move that one is working out is kept for later."""
    speed = traitlets.Float(1.0, min=0.01, max=1000)
    """The number that divides every delay, from 0.01 to 1,000. So 2 halves them."""

    has_fair_overlay = False
    """Whether `overlay` gives no help. If not, a marked game shows none while it is in play."""

    link_to: Callable[[Match], str] | None = None
    """A function that makes a link to a match's position. Only a served page has one."""

    _first_game: Callable[[], None] | None = None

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
        start: State | None = None,
    ) -> None:
        self._language_asked = language
        self._language_spoken = checked_language(language)
        if not isinstance(match, Match | None):
            raise TypeError(f"match must be a Match, not {type(match).__name__}.")
        if isinstance(game, Match):
            match = game
            game = match.game
        seed = check_seed(seed)
        settings = settings or {}

        self._host = current_host.get()
        with self.speaking():
            self._live_game = self._make_live_game(
                game,
                scheduler=usual_scheduler(),
                seed=seed,
                think_time=_USUAL_THINK_TIME if think_time is None else think_time,
                own=settings,
                arrange=self.arrange,
                recall=self.recall,
                pace=self.pace,
                on_abandoned=in_this_language(self._on_abandoned),
            )
        if start is not None:
            opening = Match(game, seed=seed, start=start)
            self._live_game.start_games_as(opening)
            if match is None and players is not None:
                match = opening  # They go by seat, whichever is to move.
        if match is not None and think_time is not None:
            match = match.with_settings(think_time=think_time)
        self._first_game = plan_first_game(
            self._live_game,
            match,
            seed=seed,
            players=players,
            names=names,
            opponent_starts=settings.get("opponent_starts", False),
        )

        self._viewer = self._host.viewer if self._host else Viewer()
        self._game_id = 1
        self._is_unseen = False
        self._closing = threading.Lock()
        with self.speaking():
            super().__init__()
            self._build()

    # Playing

    def play(self, move: Any) -> None:
        """Make a person's move. In a bot's turn or during a delay it raises IllegalMoveError."""
        self._live.play(self._now.seat, move)

    def undo(self) -> None:
        """Take back a person's last move and the replies to it, if there is one.

        It never takes back a roll. A game that hides information raises RuntimeError.
        """
        self._live.undo(self._viewer)

    def step(self) -> None:
        """Pause the bots after one more move."""
        self.paused = True
        self._live.step()

    def wait(self, timeout: float | None = None) -> None:
        """Return once a person may move, the bots are paused or the game has ended.

        It raises the error that stopped the game, or TimeoutError after `timeout` seconds.
        """
        self._live.wait(timeout)
        self._presenter.catch_up()

    def new_game(self, *, seed: int | None = None, **changes: Any) -> None:
        """Start a new game, with changes to `names` or any key of `settings`, as in `rows=4`."""
        check_may_start_another(self.match)
        if self._host and invites_friends(changes):
            self._host.invite(*self._live.deal_for_room(**changes))
        else:
            self._live.new_game(seed, **changes)

    def resume(self, match: Match, players: Sequence[Any] | None = None) -> None:
        """Go on with a match of this game. Its seats say who plays, unless `players` does.

        People and levels keep their seats. A match does not record a bot's code, so a bot keeps
        its seat only if the widget was given one of that name. Any other is replaced: by the
        game's usual level if it was playing a person, and otherwise by a person.
        """
        self._live.resume(match, players)

    def close(self) -> None:
        """Do what Exit does, without asking: free every model, timer and thread, and say so."""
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
        """What the game in play was started with: its options, who plays, and a subclass's own."""
        return self._live.settings.as_dict()

    @property
    def seconds_played(self) -> float | None:
        """The time from this game's first move until now, or its end. None if that is unknown."""
        return self._live.seconds_played()

    # Hooks, which a subclass overrides

    def actions(self) -> list[Action]:
        """A hook: the buttons under the board. It is called once, before the first frame."""
        return [
            Action(
                gettext("Play Again"),
                self.new_game,
                shown=lambda match: match.is_over,
                is_main=True,
                icon="again",
            ),
            Action(
                gettext("Undo"),
                self.undo,
                shown=lambda _: self._live.allows_undo and self._now.shows_undo,
                enabled=lambda _: self._now.undo_point is not None,
            ),
        ]

    def fields(self) -> dict[str, ipywidgets.Widget]:
        """A hook: new widgets for the New Game dialog, by the name of their setting.

        It is called each time the dialog opens. Each widget has a `value`, which `new_game` then
        gets, so declare each new setting in `settings=`. `Choice`, `UploadButton` and `set_shown`
        help to make them.
        """
        game = self._live.game
        settings = self._live.settings
        fields = option_fields(game, settings)
        if not is_in_room(self.match.players):
            fields |= seat_fields(game, settings, has_rooms=self._host is not None)
        return fields

    def overlay(
        self, match: Match, scene: Scene, should_stop: Callable[[], bool]
    ) -> Iterable[Scene | None] | None:
        """A hook: scenes to show in turn in place of `scene`, as Hint does, or None.

        It is called for each frame in which a person may move, the bots are paused or the game is
        over. Call `refresh` when it should change. See also `has_fair_overlay`.

        Return a generator for slow work: it runs on a thread of its own, until `should_stop()`.
        A browser and a server give it none, so yield often: None leaves the scene as it is.
        """
        return None

    def pace(self, pauses: Sequence[Pause]) -> Sequence[Pause]:
        """A hook: the pauses to show for one move, given those of `Game.pauses`."""
        return pauses

    def arrange(self, settings: Mapping[str, Any], seed: int) -> Match:
        """A hook: the match that a new game starts from.

        Override it only if a setting of your own changes that match.
        """
        return self._live.arrange(settings, seed)

    def recall(self, match: Match) -> dict[str, Any]:
        """A hook: the settings for more games like a match that is resumed."""
        return self._live.recall(match)

    def is_preference(self, name: str, chosen: Any, as_set: Any) -> bool:
        """A hook: whether a marked game still counts with a setting changed to `chosen`.

        By default, every setting must stay as the teacher set it.
        """
        return False

    # For a subclass to call

    @property
    def may_help(self) -> bool:
        """False during a game with another device, in which nothing may help one player."""
        return not is_playing_in_room(self.match)

    def give_help(self, label: str, run: Callable[[], object]) -> None:
        """Run help that is behind a button other than an Action, such as one in a dialog.

        A marked game asks first, naming the button by `label`, and then does not count.
        """
        with self.speaking():
            self._start_first_game()
            self._proctor.ask_to_void(label, Void.HELPED, run)

    def speaking(self) -> AbstractContextManager[None]:
        """A `with` block in this widget's language. Hooks and buttons are in one already."""
        return speaking(self._language_spoken)

    def show_problem(self, text: str) -> None:
        """Say what is wrong: in the New Game dialog if it is open, or else above the board."""
        dialog = self._body.dialog
        if isinstance(dialog, NewGameDialog):
            dialog.problem.say(text)
        else:
            self._notice.say(text)

    def show_dialog(self, title: str, content: ipywidgets.Widget) -> None:
        """Lay a widget over the board. It is closed when the dialog is."""
        with self.speaking():
            close = button(gettext("Close"), self._body.go_back, "pw-icon-back")
            dialog = Dialog(title, [content], [close])
        if isinstance(content, ThemedBox):
            dialog.add_class("pw-panel")
        self._start_first_game()
        self._body.show(dialog)

    def refresh(self) -> None:
        """Paint the board again, and so call `overlay` again."""
        self._presenter.refresh()

    def in_background(self, work: Callable[[Callable[[], bool]], object]) -> None:
        """Run `work(should_stop)` on a thread. It is told to stop once the game moves on.

        In a browser it is told so after a quarter of a second, unless it is a generator function.
        On a server it must be one.
        """
        with self.speaking():
            self._live.in_background(work)

    # Building and starting

    def _build(self) -> None:
        live = self._live_game
        self._notice = ErrorNotice()
        self._surface = Surface(live.game.translated(live.game.title), self._click, self._on_seen)
        self._presenter = Presenter(
            self._surface, live, self._frame_for, self._allowed_overlay, self._on_frame
        )
        self._body = Body(self._surface, self._on_dialog)
        ladder = live.game.name if can_adapt(live.game) else ""
        self._shell = Shell(self, self._body, ladder, self._on_rung)
        self._ladder = LadderNote(live, self._shell.store_rung)
        self._proctor = Proctor(
            live, self._body, self._notice.perform, self.refresh, self.is_preference
        )
        self._watching = box(watching_controls(self), "pw-row")
        self._actions = ActionRow(self._on_action, self._watching)
        heading = self._make_heading()
        above = (self._shell, heading, self._notice)
        self.children += (*above, self._body, self._ladder, self._actions)

    def _start_first_game(self) -> None:
        """Start the first game, unless that has been done."""
        start = self._first_game
        if start is None:
            return
        self._first_game = None
        try:
            start()
            with self.speaking():
                self._actions.offer([self._restricted(action) for action in self.actions()])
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

    # The parts that an exercise replaces

    def _make_live_game(self, game: Game, **keywords: Any) -> LiveGame:
        if self._host:
            return self._host.live_game(game, **keywords)
        return LiveGame(game, **keywords)

    def _make_heading(self) -> ipywidgets.Widget:
        game = self._live_game.game
        self._menus = Menus(self, game, self._body, self._shell, self._notice, self._proctor)
        return self._menus

    def _update_heading(self, snapshot: Snapshot) -> None:
        self._menus.update(snapshot.match)

    def _block_heading(self, is_blocked: bool) -> None:
        self._menus.block(is_blocked)

    def _frame_for(self, snapshot: Snapshot) -> Frame:
        return frame_for(snapshot)

    # What a marked game or a room allows

    def _restricted(self, action: Action) -> Action:
        is_undo = action.run == self.undo
        guarded = self._proctor.guard(action, Void.UNDONE if is_undo else Void.HELPED)
        return fit_for_rooms(guarded, is_undo=is_undo, is_new_game=action.is_main)

    def _allowed_overlay(
        self, match: Match, scene: Scene, should_stop: Callable[[], bool]
    ) -> Iterable[Scene | None] | None:
        if is_playing_in_room(match):
            return None
        if self._proctor.is_at_stake and not self.has_fair_overlay:
            return None
        return self.overlay(match, scene, should_stop)

    # From the page to the live game

    def _on_action(self, action: Action) -> None:
        # A press may arrive after its button has gone, or after a dialog has opened.
        if self._body.dialog is None and action.shown(self.match) and action.enabled(self.match):
            self._notice.perform(action.run)

    def _on_dialog(self) -> None:
        # Nothing outside an open dialog acts on the game.
        is_open = self._body.dialog is not None
        self._block_heading(is_open)
        self._actions.block(is_open)
        self._report_attention()
        self._deal_at_rung()

    def _on_rung(self, stored: Rung | None) -> None:
        self._ladder.recall(stored)
        self._deal_at_rung()
        self._ladder.show(self.match)

    def _deal_at_rung(self) -> None:
        if self._body.dialog is None:  # A new deal would close it.
            self._live.deal_at_rung()

    def _click(self, game_id: int, moves: Sequence[Hashable]) -> bool:
        """Pass on a click, with its move if it has one. Says whether it counted."""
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
        self._report_attention()

    def _report_attention(self) -> None:
        """Tell the live game whether the board can be seen, as its bots wait for that."""
        is_looking = not self._is_unseen and self._body.dialog is None
        self._live.attend(self._viewer, is_looking=is_looking)

    @traitlets.observe("paused", "speed")
    def _on_pace(self, _: object) -> None:
        self._live.speed = self.speed
        self._live.hold(self.paused)

    # From the live game to the page

    def _show(self, snapshot: Snapshot) -> None:
        if snapshot.game_id != self._game_id:
            self._game_id = snapshot.game_id
            self._notice.say("")
            self._body.dismiss()
            self.paused = self._live.is_held
        self._notice.show_failure(snapshot.error)
        self._ladder.keep()
        try:
            self._presenter.show(snapshot)
        finally:
            self.set_trait("match", snapshot.match)

    def _on_frame(self, snapshot: Snapshot) -> None:
        match = snapshot.match
        self._update_heading(snapshot)
        if match.is_over and snapshot.phase is Phase.PAUSING:
            return  # The buttons change once the last move has been shown.
        self._actions.update(match)
        self._ladder.show(match)
        set_shown(self._watching, not (has_people(match.players) or match.is_over))

    def _on_abandoned(self, bot: str) -> None:
        self._notice.say(_abandoned(bot))

    def _svg(self) -> str:
        return self.match._repr_svg_()

    def __repr__(self) -> str:
        return f"<{self._live_game.game.title} widget>"


def _abandoned(bot: str) -> str:
    words = gettext("{name} did not stop when told to, so it was abandoned.")
    return words.format(name=isolated(bot))
