import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Line
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.snapshot import Phase
from puzzles_widgets.engine.live.thinking import GRACE_SECONDS
from puzzles_widgets.engine.scheduling.scheduler import ManualClock, Threads
from puzzles_widgets.engine.viewers import Viewer

DOTS = pw.DotsAndBoxesGame(2, 2)
TOP = Line("h", 0, 0)


class UncancellableClock(ManualClock):
    """Every cancellation comes too late, as it can with real timers."""

    def call_later(self, seconds, work):
        super().call_later(seconds, work)
        return lambda: None


class Rig:
    def __init__(self, game=DOTS, players=(pw.HUMAN, "easy"), clock=None):
        self.clock = clock or ManualClock()
        self.shown, self.abandoned, self.observer = [], [], None
        self.live = LiveGame(game, self.clock, on_abandoned=self.abandoned.append)
        self.live.subscribe(Viewer(), self.show)
        self.players = players
        self.start()
        self.live.wake()

    def start(self):
        self.live.new_game(1, players=self.players)

    def play(self, move):
        self.live.play(self.live.now.seat, move)

    def click(self, game_id, moves):
        return self.live.click(self.live.now.seat, game_id, moves)

    def show(self, snapshot):
        self.shown.append(snapshot)
        if self.observer:
            self.observer(snapshot)

    @property
    def phase(self):
        return self.live.now.phase

    @property
    def moves(self):
        return self.live.now.match.moves


def test_a_bot_answers_after_announcing_its_move():
    rig = Rig()
    rig.play(TOP)
    rig.live.wait()
    phases = [snapshot.phase for snapshot in rig.shown]
    assert phases == [Phase.WAITING, Phase.THINKING, Phase.PAUSING, Phase.WAITING]
    assert len(rig.moves) == 2
    assert rig.clock.pending == 0


@pytest.mark.parametrize("elapsed", [None, 0.1])
def test_moves_are_refused_in_the_bots_turn(elapsed):
    rig = Rig()
    rig.play(TOP)
    if elapsed:
        rig.clock.advance(elapsed)
    free = rig.live.now.match.state.moves()[0]
    assert not rig.click(rig.live.now.game_id, [free])
    with pytest.raises(pw.IllegalMoveError, match=r"wait\(\)"):
        rig.play(free)


@pytest.mark.parametrize("elapsed", [None, 0.1])
@pytest.mark.parametrize("interruption", ["start", "undo"])
def test_late_timers_and_searches_leave_a_newer_game_alone(elapsed, interruption):
    rig = Rig(clock=UncancellableClock())
    rig.play(TOP)
    if elapsed:
        rig.clock.advance(elapsed)
    rig.start() if interruption == "start" else rig.live.undo()
    fresh = rig.live.now
    rig.clock.advance(60)
    assert rig.live.now is fresh
    assert rig.moves == ()
    assert rig.abandoned == []


def test_a_search_is_told_to_stop_and_its_answer_is_dropped():
    told = []

    def interrupted(board, context):
        told.append(context.should_stop())
        rig.start()
        told.append(context.should_stop())
        return board.moves()[0]

    rig = Rig(players=(pw.HUMAN, interrupted))
    rig.play(TOP)
    rig.clock.advance(60)
    assert told == [False, True]
    assert rig.moves == ()
    assert rig.abandoned == []


def test_a_bot_that_outstays_its_grace_is_named():
    def stubborn(board):
        rig.start()
        rig.clock.advance(GRACE_SECONDS + 1)
        return board.moves()[0]

    rig = Rig(players=(pw.HUMAN, stubborn))
    rig.play(TOP)
    rig.clock.advance(0)
    assert rig.abandoned == ["stubborn"]


def test_a_click_counts_for_its_own_game_only():
    rig = Rig(players=(pw.HUMAN, pw.HUMAN))
    old = rig.live.now.game_id
    assert rig.click(old, [TOP])
    assert rig.click(old, [Line("h", 1, 0)])
    assert not rig.click(old, [TOP])
    rig.start()
    assert not rig.click(old, [TOP])
    assert rig.moves == ()


def test_an_observer_may_move_and_still_sees_snapshots_in_order():
    rig = Rig(players=(pw.HUMAN, pw.HUMAN))
    rig.observer = lambda m: m.match.is_over or rig.play(m.match.state.moves()[0])
    rig.play(TOP)
    assert [len(snapshot.match.moves) for snapshot in rig.shown] == list(range(13))


def test_an_observer_cannot_wait_for_itself():
    rig = Rig()
    rig.observer = lambda snapshot: snapshot.error or rig.live.wait()
    rig.play(TOP)
    with pytest.raises(RuntimeError, match="from an observer"):
        rig.live.wait()


def test_a_failure_stays_until_the_next_game():
    rig = Rig(players=(pw.HUMAN, lambda board: 1 / 0))
    rig.play(TOP)
    with pytest.raises(pw.BotError, match="ZeroDivisionError"):
        rig.live.wait()
    rig.start()
    rig.live.wait()
    assert rig.phase is Phase.WAITING


def test_held_bots_move_one_step_at_a_time():
    rig = Rig(players=("easy", "easy"))
    rig.live.hold(True)
    rig.clock.advance(60)
    assert rig.moves == ()
    for count in 1, 2, 3:
        rig.live.step()
        rig.clock.advance(0.01 if count == 1 else 60)
        assert len(rig.moves) == count
    rig.live.hold(False)
    rig.live.wait()
    assert rig.phase is Phase.OVER


def test_a_move_thought_out_while_held_is_kept_for_later():
    calls = []

    def counted(board):
        calls.append(board)
        return board.moves()[0]

    rig = Rig(players=(counted, pw.HUMAN))
    rig.live.hold(True)
    rig.clock.advance(60)
    assert (rig.phase, rig.moves) == (Phase.HELD, ())
    rig.live.hold(False)
    assert (rig.moves, len(calls), rig.abandoned) == ((TOP,), 1, [])


def test_speed_divides_the_delays():
    def duration(speed):
        rig = Rig(players=("easy", "easy"))
        rig.live.speed = speed
        rig.live.wait()
        return rig.clock.now

    assert duration(4) == pytest.approx(duration(1) / 4)


def test_wait_can_time_out():
    rig = Rig(players=("easy", "easy"))
    with pytest.raises(TimeoutError):
        rig.live.wait(0.2)


def test_a_closed_game_shows_nothing_more_and_refuses_all():
    rig = Rig(clock=UncancellableClock())
    rig.play(TOP)
    count = len(rig.shown)
    assert rig.live.close() == []
    rig.clock.advance(60)
    assert len(rig.shown) == count
    for action in rig.start, rig.live.undo, lambda: rig.play(TOP):
        with pytest.raises(RuntimeError, match="closed"):
            action()


def test_close_does_not_wait_for_a_bot_that_never_returns():
    began, release = threading.Event(), threading.Event()
    rig = Rig(players=(lambda _: began.set() or release.wait(), pw.HUMAN), clock=Threads())
    began.wait()
    try:
        assert rig.live.close() == ["bot"]
    finally:
        release.set()


@given(st.lists(st.sampled_from(["click", "undo", "start", 0, 0.1, 0.6]), max_size=40))
def test_no_order_of_events_breaks_a_game(events):
    rig = Rig(clock=UncancellableClock())
    for event in events:
        snapshot = rig.live.now
        if event == "click":
            rig.click(snapshot.game_id, snapshot.match.state.moves()[:1])
        elif event == "undo":
            rig.live.undo()
        elif event == "start":
            rig.start()
        else:
            rig.clock.advance(event)
    rig.live.wait()
    assert [snapshot.epoch for snapshot in rig.shown] == list(range(1, len(rig.shown) + 1))
    assert rig.live.now.match.state.to_move in (0, None)
    assert pw.Match(DOTS, moves=rig.moves).state == rig.live.now.match.state


@pytest.mark.parametrize("count", [1, 3])
def test_a_match_is_resumed_only_with_a_player_for_each_of_its_seats(count):
    match = pw.Match(pw.MemoryGame(pairs=3, seats=2))
    live = LiveGame(match.game, ManualClock())
    with pytest.raises(ValueError, match="players must be a list of 2, one for each seat"):
        live.resume(match, [pw.HUMAN] * count)
