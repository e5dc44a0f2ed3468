import asyncio
import os
import sys
import time
from contextlib import suppress
from contextvars import ContextVar
from itertools import count

import pytest

from puzzles_widgets.engine import giving_way, in_worker, should_yield, steps_in_worker
from puzzles_widgets.engine.scheduling.scheduler import Threads, usual_scheduler
from puzzles_widgets.server.work.tasks import wait_for
from puzzles_widgets.server.work.watchdog import watchdog
from tests.server.work import jobs

WHO = ContextVar("who", default="nobody")


@pytest.fixture
def table(host):
    return host.table()


def hold(host, table):
    """Begin a task that waits for a future. Returns that future, and the task's."""
    gate = host.loop.create_future()
    return gate, host.do(table.run, lambda: wait_for(gate))


def test_a_free_table_runs_a_task_at_once_as_the_usual_scheduler(host, table):
    assert host.do(lambda: table.run(usual_scheduler).result()) is table
    assert isinstance(usual_scheduler(), Threads)


def test_a_task_that_waits_holds_up_only_its_own_table(host, table):
    log = []
    gate, waiting = hold(host, table)
    later = [host.do(table.run, lambda n=n: log.append(n)) for n in (1, 2)]
    host.run_task(host.table(), lambda: log.append("other"))
    gate.set_result("opened")
    host.wait(later[-1])
    assert log == ["other", 1, 2]
    assert waiting.result() == "opened"


def test_a_task_may_wait_for_a_task_of_another_table(host, table):
    other = host.table()
    pid = host.run_task(table, lambda: wait_for(other.run(lambda: in_worker(os.getpid))))
    assert pid != os.getpid() == in_worker(os.getpid)


def test_only_a_task_can_wait(host):
    with pytest.raises(RuntimeError, match="Only a task can wait"):
        wait_for(host.loop.create_future())


def test_tasks_timers_and_steps_keep_the_context_they_were_made_in(host, table):
    def steps():
        yield
        seen.append(WHO.get())

    def begin(name):
        WHO.set(name)
        table.run(lambda: seen.append(WHO.get()))
        table.call_later(0, lambda: seen.append(WHO.get()))
        table.spawn(steps())

    seen = []
    gate, _ = hold(host, table)
    host.do(begin, "one")
    host.do(begin, "other")
    gate.set_result(None)
    host.until(lambda: len(seen) == 6)
    assert sorted(seen) == 3 * ["one"] + 3 * ["other"]


def test_a_timer_can_be_cancelled_while_it_waits_in_the_queue(host, table):
    fired = []
    gate, _ = hold(host, table)
    cancel = table.call_later(0, lambda: fired.append("cancelled"))
    table.call_later(0, lambda: fired.append("kept"))
    host.wait(asyncio.sleep(0.01))
    cancel()
    gate.set_result(None)
    host.until(lambda: fired)
    assert fired == ["kept"]


def test_an_error_goes_to_whoever_waits_or_else_to_the_table(host, table):
    with pytest.raises(ZeroDivisionError):
        host.run_task(table, lambda: 1 / 0)
    with pytest.raises(RuntimeError, match="stopped"):
        host.run_task(table, sys.exit)
    table.call_later(0, lambda: {}["timer"])
    table.spawn({}["step"] for _ in range(1))
    host.until(lambda: len(host.failures) == 2)
    assert sorted(error.args[0] for error in host.failures) == ["step", "timer"]
    host.failures.clear()


def test_closing_drops_all_that_was_to_come(host, table):
    def steps():
        yield from steps_in_worker(jobs.naps, should_stop=lambda: False)

    log = []
    table.spawn(steps())
    assert host.held() == (1, 0)
    _, waiting = hold(host, table)
    queued = host.do(table.run, lambda: log.append("queued"))
    table.call_later(0, lambda: log.append("timer"))
    table.close()
    late = host.do(table.run, lambda: log.append("late"))
    assert host.held() == (0, 0)
    assert [task.cancelled() for task in (waiting, queued, late)] == [True] * 3
    assert log == []


def test_steps_on_the_loop_alternate_with_clicks(host, table):
    def steps():
        while not clicks:
            if should_yield():
                slices.append(None)
                yield

    clicks = []
    slices = []
    table.spawn(steps())
    host.until(lambda: len(slices) > 2)
    host.run_task(table, lambda: clicks.append(None))
    assert clicks


def test_steps_in_a_worker_report_and_end_as_soon_as_they_are_unwanted(host, table):
    def steps():
        work = steps_in_worker(jobs.naps, should_stop=lambda: bool(stop))
        for number in work:
            seen.append(number)
            yield
        seen.append("ended")

    seen = []
    stop = []
    table.spawn(steps())
    host.until(lambda: 2 in seen)
    host.run_task(table, lambda: stop.append(True))
    host.wait(asyncio.sleep(0))
    assert seen[-1] == "ended"
    assert len(seen) <= 10  # It slept between the reports.
    assert host.held() == (0, 0)


def test_a_long_loop_gives_way_to_other_tables_but_not_to_its_own(host, table):
    def loop():
        for _ in giving_way(count()):
            if log:
                return

    log = []
    host.do(table.run, loop)
    own = host.do(table.run, lambda: log.append("own"))
    host.run_task(host.table(), lambda: log.append("other"))
    host.wait(own)
    assert log == ["other", "own"]


def test_the_watchdog_ends_an_endless_task_and_no_other(host, table):
    def endless():
        while True:
            with suppress(Exception):
                sum(range(1000))

    def busy_at_times():
        for _ in range(8):
            end = time.thread_time() + 0.02
            while time.thread_time() < end:
                pass
            wait_for(asyncio.sleep(0))
        return "done"

    with watchdog(seconds=0.1):
        patient = host.do(host.table().run, busy_at_times)
        with pytest.raises(RuntimeError, match=r"kept the server busy for over 0\.1 seconds"):
            host.run_task(table, endless)
        assert host.wait(patient) == "done"
