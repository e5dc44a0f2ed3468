"""A school on one server: its pupils' clicks, beside a lone pupil's.

python -m benchmarks.school [--pupils N] [--seconds N] [--no-teacher] [--replayed N]

Half play Memory and half Dots and Boxes, and 8 in 100 of them all play `expert`. They come one by
one over the length of a game, so they are at all its stages. The teacher's page is open throughout.
She sets a new game and deletes the first lesson. The steady load comes next, and has the target.
Last, she fetches the results and pairs off the school. It needs Linux.
"""

import argparse
import asyncio
import gc
import itertools
import json
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from random import Random

import psutil

import puzzles_widgets as pw
from benchmarks.light_page import fetch
from benchmarks.measuring import (
    FOR_A_CLASS,
    TEACHER,
    from_records,
    megabytes,
    ours,
    percentile,
    processor_seconds,
    report,
    settle,
    stop,
)
from benchmarks.pupils import DOTS, MEMORY, SECONDS_A_CLICK, Pupil, Timings
from puzzles_widgets.engine.bots.calling import SeatedBot
from puzzles_widgets.hosting.stored_games import match_from
from tests.server import visitor

MOST_RATIO = 5
SHARE_OF_EXPERTS = 0.08
USUAL_LEVEL = "medium"
THINK_TIME = 1.0
SECONDS_TO_FOLLOW = 15  # for the pupils to have done what the teacher asked
GAMES_AGAINST_EXPERT = """SELECT start, moves FROM games JOIN starts ON starts.game = id
    WHERE link LIKE '%opponent=expert%' ORDER BY length(moves) DESC"""
AS_TEACHER = {"Authorization": f"token {TEACHER}"}


class School:
    """A server with records, and all who use it."""

    def __init__(self, server):
        self.server = server
        self.timings = Timings()
        self.boards_shown = 0
        self._version = visitor.version_of(server, visitor.named_device(server, "Nobody"))
        self._tasks = []
        self._lessons = itertools.count(1)

    def enrol(self, name, level, lesson, delay):
        pupil = Pupil(self.server, self._version, name, self.timings, level)
        self._tasks.append(asyncio.create_task(pupil.attend(lesson, delay)))
        return pupil

    def open_teachers_page(self):
        self._tasks.append(asyncio.create_task(self._keep_looking()))

    async def wait(self, seconds):
        """Raises whatever stops a pupil or the teacher's page."""
        ended, _ = await asyncio.wait(self._tasks, timeout=seconds, return_when="FIRST_COMPLETED")
        if ended:
            await self.dismiss()
            ended.pop().result()

    async def dismiss(self):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._tasks.clear()

    async def teacher(self, method, path):
        return await fetch(self.server, f"/teacher/{path}", AS_TEACHER, method)

    async def set_game(self, link="game=memory"):
        """Returns the lesson's number."""
        await self.teacher("PUT", f"lessons?{link}")
        return next(self._lessons)

    async def _keep_looking(self):
        stamp = ""
        while True:
            began = time.time()
            news = json.loads(await self.teacher("GET", f"live?stamp={stamp}&first=0&end=48"))
            stamp = news["stamp"]
            self.boards_shown += sum("<svg" in (part or "") for part in news["parts"].values())
            await asyncio.sleep(began + 1 - time.time())


class Period:
    """From now until it is ended."""

    def __init__(self, school):
        self._school = school
        self._before = self._readings()
        self.began = self._before["clock"]

    def end(self):
        after = self._readings()
        self.ended = after["clock"]
        self.change = {name: after[name] - self._before[name] for name in after}
        return self

    def a_second(self, name):
        return self.change[name] / self.change["clock"]

    def milliseconds(self, timings, kind=None):
        """Of those that began in it, however late they ended."""
        within = (each for each in timings if self.began <= each.began < self.ended)
        return [1000 * each.seconds for each in within if kind in (None, each.kind)]

    def _readings(self):
        server = self._school.server
        return {
            "clock": time.time(),
            "server": sum(psutil.Process(server.process.pid).cpu_times()[:2]),
            "tree": processor_seconds(server),
            "pupils": time.process_time(),
            "boards": self._school.boards_shown,
        }


async def alone(school, seconds):
    """One pupil at each game. They take turns, so each has the server to itself."""
    lesson = await school.set_game()
    school.enrol("Alone1", None, lesson, 0)
    school.enrol("Alone2", USUAL_LEVEL, lesson, SECONDS_A_CLICK / 2)
    period = Period(school)
    await school.wait(seconds)
    await school.dismiss()
    return period.end()


async def day(school, options):
    """Returns the periods by name, and the stages of the games against `expert`."""
    periods = {"alone": await alone(school, max(10, options.seconds / 2))}
    lesson = await school.set_game()
    experts = round(options.pupils * SHARE_OF_EXPERTS)
    others = options.pupils // 2 - experts
    groups = {"expert": experts, USUAL_LEVEL: others, None: options.pupils - experts - others}
    rng = Random(1)
    pupils = [
        school.enrol(
            f"{level or MEMORY}{n}", level, lesson, options.seconds * (n + rng.random()) / count
        )
        for level, count in groups.items()
        for n in range(count)
    ]
    school.open_teachers_page()

    async def during(name, seconds, act=None):
        period = Period(school)
        if act:
            await act
            print(f"  {name}: answered after {time.time() - period.began:.2f} s", flush=True)
        await school.wait(seconds)
        periods[name] = period.end()

    await during("arriving", options.seconds + SECONDS_A_CLICK)
    if options.teacher:
        # The same link again would take the place of a lesson with no finished game.
        await during("set a game", SECONDS_TO_FOLLOW, school.set_game("game=memory&pairs=8"))
        await during("delete a lesson", 4, school.teacher("DELETE", f"lessons/{lesson}"))
    stages = Counter(pupil.stage for pupil in pupils[:experts])
    await during("steady", options.seconds)
    memory = megabytes(school.server)
    if options.teacher:
        await during("the CSV", 2, school.teacher("GET", "results.csv"))
        await during("pair off", SECONDS_TO_FOLLOW, school.teacher("PUT", "pairs"))
    await school.wait(SECONDS_A_CLICK)  # for the last clicks' answers
    await school.dismiss()
    return periods, stages, memory


def spread(milliseconds):
    if not milliseconds:
        return "none"
    figures = (percentile(milliseconds, percent) for percent in (50, 95, 99, 100))
    return "{:6} {:8.1f} {:8.1f} {:8.1f} {:8.1f}".format(len(milliseconds), *figures)


def report_day(timings, periods, stages, memory):
    lone = periods["alone"]
    steady = periods["steady"]
    print(f"{'In ms':36} count   median      95%      99%    worst")
    rows = {}
    for game in MEMORY, DOTS:
        rows[f"{game}, alone"] = lone.milliseconds(timings.clicks, game)
        rows[f"{game}, steady"] = steady.milliseconds(timings.clicks, game)
    for name, period in periods.items():
        if period is not lone:
            rows[f"All clicks: {name}"] = period.milliseconds(timings.clicks)
            if arrivals := period.milliseconds(timings.arrivals):
                rows[f"  arrivals: {name}"] = arrivals
    rows[f"Reply of {USUAL_LEVEL}, alone"] = lone.milliseconds(timings.replies)
    for level in USUAL_LEVEL, "expert":
        rows[f"Reply of {level}, steady"] = steady.milliseconds(timings.replies, level)
    rows["This script's lateness, steady"] = steady.milliseconds(timings.lateness)
    for name, milliseconds in rows.items():
        print(f"  {name:34}{spread(milliseconds)}")

    clicks = len(rows["All clicks: steady"]) / steady.change["clock"]
    server, tree, script = map(steady.a_second, ("server", "tree", "pupils"))
    print("Under the steady load")
    print(f"  {clicks:.0f} clicks and {steady.a_second('boards'):.0f} teacher's boards a second")
    print(f"  of a core: server {server:.0%}, its workers {tree - server:.0%}, script {script:.0%}")
    print(f"  {memory:.0f} MB in the server and its workers")
    print(f"  games against expert in each quarter, at its start: {[stages[n] for n in range(4)]}")
    assert steady.change["boards"], "The teacher's page was not live."
    holds = []
    for game in MEMORY, DOTS:
        slow = percentile(rows[f"{game}, steady"], 95)
        usual = statistics.median(rows[f"{game}, alone"])
        holds.append(report(f"{game}, 95% of clicks", slow, usual, "ms", MOST_RATIO))
    return all(holds)


def replay(game):
    """For each of `expert`'s moves, whether it makes the same here, and the seconds that takes."""
    start, moves = game
    match = match_from(start, json.loads(moves), pw.DotsAndBoxesGame)
    expert = SeatedBot("expert", seat=1, seed=match.seed, levels=match.game.bots())
    results = []
    for number, move in enumerate(match.moves):
        if match.movers[number] == 1:
            began = time.process_time()
            choice = expert.choose(match.rewind(number).state, number, THINK_TIME)
            results.append((choice == move, time.process_time() - began))
    return results


def report_expert(games):
    with ProcessPoolExecutor() as pool:
        moves = [move for game in pool.map(replay, games) for move in game]
    searches = sum(seconds > THINK_TIME / 10 for _, seconds in moves)
    differing = sum(not is_same for is_same, _ in moves)
    print(f"Replayed with no server: {len(moves)} moves of expert, in {len(games)} games")
    print(f"  {searches} took a search of over 0.1 s, and {differing} differ")
    return searches > 0 and not differing


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pupils", type=int, default=500)
    parser.add_argument("--seconds", type=float, default=70, help="to arrive, and of steady load")
    parser.add_argument("--no-teacher", dest="teacher", action="store_false", help="she only looks")
    parser.add_argument("--replayed", type=int, default=40, help="games of expert, longest first")
    options = parser.parse_args()
    gc.disable()
    with ours(*FOR_A_CLASS, f"--max-visitors={options.pupils + 10}") as server:
        print(f"{options.pupils} pupils. The server is process {server.process.pid}.", flush=True)
        settle(server)
        school = School(server)
        holds = report_day(school.timings, *asyncio.run(day(school, options)))
        faults = stop(server)
        games = from_records(server, GAMES_AGAINST_EXPERT)[: options.replayed]
    print(f"  {len(faults)} faults in the server's terminal", *faults[:3])
    is_as_strong = not options.replayed or report_expert(games)
    sys.exit(bool(faults) or not (holds and is_as_strong))


if __name__ == "__main__":
    main()
