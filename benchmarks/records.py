"""The records of a whole school: the CSV, the live page, a deletion, and the keeping of a move.

python -m benchmarks.records [--games N] [--pupils N]

The games are Memory with eight pairs, twenty to a pupil in each lesson. The CSV and the live page
are set beside replaying the same games. Meanwhile a game is kept and a pupil arrives, over and
over, and the longest waits for the event loop and for the database are noted.
"""

import argparse
import asyncio
import contextlib
import csv
import io
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import puzzles_widgets as pw
from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.hosting.stored_games import StoredGame, match_from, moves_of, new_id, start_of
from puzzles_widgets.memory import Deck
from puzzles_widgets.server.classroom.reports.client import ReportClient
from puzzles_widgets.server.classroom.reports.outcomes import outcome_of
from puzzles_widgets.server.library import Library
from puzzles_widgets.server.records import records_in
from puzzles_widgets.server.work.workers import Pools

LINK = "game=memory&deck=Capital+cities"
GAMES = games_by_name({})
GAMES_A_LESSON = 20
KINDS_OF_GAME = 200
MOST_OF_REPLAYING = 1 / 20
MOST_STALL = 0.020


def finished_games():
    deck = Deck.built_in("Capital cities")
    for seed in range(KINDS_OF_GAME):
        game = pw.MemoryGame(8, faces=deck.deal(8))
        match = pw.Match(game, seed=seed, moves=pw.run_match(game, ["medium"], seed).moves)
        moves = tuple(moves_of(match))
        yield StoredGame(LINK, ("0",), start_of(match), moves, 0, 0, is_over=True, deck=deck.name)


def replayed(game):
    """What a report would do for a game if it stored nothing."""
    match = match_from(game.start, game.moves, pw.MemoryGame)
    return outcome_of(game, match, GAMES["memory"], LINK).to_json()


async def fill(records, kinds, outcomes, count):
    """Add games as a server would have left them, in as many lessons as that takes."""
    devices = list(records.names)
    for number in range(count):
        if number % (GAMES_A_LESSON * len(devices)) == 0:
            records.begin_lesson(LINK)
        now = time.time()
        game = kinds[number % len(kinds)].copy(
            id=new_id(), devices=(devices[number % len(devices)],), began=now - 60, changed=now
        )
        records.save_game(game)
        entry = await records.games.entry(game.id)
        records.games.save_outcome(entry, outcomes[number % len(kinds)])
        if number % 5000 == 0:
            await records.flush()
    await records.flush()


async def beside_a_pupil(records, game, work):
    """The result and the seconds of some work, and a pupil's longest waits meanwhile."""
    task = asyncio.ensure_future(work)
    stalls = [0]
    arrivals = [0]

    async def arrive():
        while not task.done():
            began = time.perf_counter()
            await records.last_game("0", "elsewhere")
            arrivals.append(time.perf_counter() - began)
            await asyncio.sleep(0.02)

    arriving = asyncio.create_task(arrive())
    start = time.perf_counter()
    while not task.done():
        began = time.perf_counter()
        await asyncio.sleep(0.002)
        records.save_game(game)
        stalls.append(time.perf_counter() - began - 0.002)
    seconds = time.perf_counter() - start
    await arriving
    print(f"  longest wait: a click {max(stalls) * 1000:.1f} ms,", end=" ")
    print(f"an arrival {max(arrivals) * 1000:.0f} ms")
    return task.result(), seconds, max(stalls)


async def time_the_live_page(records, reports, kinds, replaying):
    """Half of the pupils move between two answers, as when each clicks every two seconds."""
    devices = list(records.names)
    games = [kinds[n % len(kinds)].copy(id=new_id(), devices=(d,)) for n, d in enumerate(devices)]
    stamp = ""
    times = []
    for second in range(24):
        for game in games[second % 2 :: 2]:
            now = time.time()
            records.save_game(
                game.copy(moves=game.moves[: second // 2], changed=now, is_over=False)
            )
        began = time.perf_counter()
        answer = await reports.live(records.lesson, devices, stamp=stamp, boards=slice(48))
        times.append(time.perf_counter() - began)
        stamp = json.loads(answer)["stamp"]
        await records.maintain()
    usual = statistics.median(times[2:])
    whole = replaying * len(devices)
    print(f"The live page of {len(devices)} pupils: {times[0]:.2f} s at first,", end=" ")
    print(f"then {usual * 1000:.0f} ms and {len(answer) // 1000} KB,", end=" ")
    print(f"{usual / whole:.2f} of replaying one game of each")


def time_keeping(records, game):
    for length in 0, 5000:
        game = game.copy(id=new_id(), moves=tuple(range(length)))
        times = []
        for move in range(100):
            game = game.copy(moves=(*game.moves, move))
            began = time.perf_counter()
            records.save_game(game)
            times.append(time.perf_counter() - began)
        print(f"Keeping a move after {length} others: {statistics.median(times) * 1e6:.0f} µs")
        records.give_up_game(game)


async def measure(records, pools, most_games, pupils):
    kinds = list(finished_games())
    began = time.perf_counter()
    outcomes = [replayed(game) for game in kinds]
    replaying = (time.perf_counter() - began) / len(kinds)
    print(f"Replaying a game takes {replaying * 1000:.2f} ms.")
    for number in range(pupils):
        records.set_name(str(number), f"Pupil {number}")
    reports = ReportClient(records, GAMES, pools, Library(records.folder / "decks"))
    await reports.results_csv(None)  # It starts a worker.
    await reports.live(None, ())
    in_play = kinds[0].copy(link="game=dots-and-boxes&puzzle=1", devices=("0",), is_over=False)
    is_met = True
    stored = 0
    for count in most_games // 10, most_games:
        await fill(records, kinds, outcomes, count - stored)
        stored = count
        print(f"The CSV of {count:,} games")
        pieces, seconds, stall = await beside_a_pupil(records, in_play, reports.results_csv(None))
        assert sum(1 for _ in csv.reader(io.StringIO(b"".join(pieces).decode()))) == count + 1
        ratio = seconds / (replaying * count)
        print(f"  {seconds:.2f} s, {ratio:.3f} of replaying them, target {MOST_OF_REPLAYING}")
        is_met &= ratio <= MOST_OF_REPLAYING and stall <= MOST_STALL
    await time_the_live_page(records, reports, kinds, replaying)
    time_keeping(records, in_play)
    await records.flush()
    for what, work in {
        "Deleting a lesson": lambda: records.delete_lesson(list(records.lessons)[-2]),
        "Removing a pupil": lambda: records.remove_pupils("1"),
    }.items():
        print(f"{what} among {most_games:,} games")
        _, seconds, stall = await beside_a_pupil(records, in_play, work())
        print(f"  {seconds:.2f} s")
        is_met &= stall <= MOST_STALL
    return is_met


async def run(most_games, pupils):
    with (
        tempfile.TemporaryDirectory() as folder,
        records_in(Path(folder)) as records,
        contextlib.closing(Pools()) as pools,
    ):
        return await measure(records, pools, most_games, pupils)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=180_000)
    parser.add_argument("--pupils", type=int, default=500)
    arguments = parser.parse_args()
    sys.exit(not asyncio.run(run(arguments.games, arguments.pupils)))


if __name__ == "__main__":
    main()
