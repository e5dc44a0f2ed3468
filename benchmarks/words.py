"""The grid of words and a pupil's page, on a year's records and on ten times that.

python -m benchmarks.words [--weeks N]

In a week, each of 30 pupils plays a new deck of 20 words three times, face up, and misses a fifth
of them. A year has 40 weeks. The pages are fetched from a server, and set beside replaying the same
games. The grid of one lesson is set beside itself, as the other records should not slow it.
"""

import argparse
import asyncio
import statistics
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import puzzles_widgets as pw
from benchmarks.measuring import FOR_A_CLASS, TEACHER, report
from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.hosting.stored_games import StoredGame, match_from, moves_of, new_id, start_of
from puzzles_widgets.server.classroom.reports.outcomes import outcome_of
from puzzles_widgets.server.records import records_in
from tests.browser import harness
from tests.memory.test_face_up import tried
from tests.server import visitor

PUPILS = 30
GAMES_A_WEEK = 3
WORDS_A_WEEK = 20
WEEK_SECONDS = 7 * 24 * 3600
LINK = "game=memory&face_up=True"
SERVED = games_by_name({})["memory"]
MOST_OF_REPLAYING = 0.05
MOST_OF_REPLAYING_A_PUPIL = 0.1
MOST_GROWTH_OF_A_LESSON = 2
LESSON = "The grid of a lesson"
PUPIL = "A pupil's page"
PAGES = {
    LESSON: "words?lesson=1",
    "The grid of everything": "words?lesson=",
    "Its CSV": "words.csv",
    PUPIL: "pupil?id=0",
}


def dealt(week):
    """Every week has the same seed, so the same moves suit them all."""
    faces = [(f"front {week}.{n}", f"back {week}.{n}") for n in range(WORDS_A_WEEK)]
    return pw.Match(pw.MemoryGame(12, faces=faces, face_up=True), seed=1)


def moves_of_a_game(rng):
    match = dealt(0)
    while not match.is_over:
        has_choice = len(match.state.moves()) > 2
        match = tried(match, is_right=not has_choice or rng.random() > 0.1)  # A miss costs two.
    return tuple(moves_of(match))


def replayed(game):
    """What a report would do for a game if it stored nothing."""
    match = match_from(game.start, game.moves, pw.MemoryGame)
    return outcome_of(game, match, SERVED, "").to_json()


async def fill(folder, weeks):
    """Add weeks as a server would have left them. Returns the seconds that one replay takes."""
    ways_to_play = [moves_of_a_game(Random(seed)) for seed in range(GAMES_A_WEEK)]
    seconds = []
    with records_in(folder) as records:
        for number in range(PUPILS):
            records.set_name(str(number), f"Pupil {number}")
        for week in weeks:
            records.begin_lesson(LINK)
            now = time.time() + week * WEEK_SECONDS
            start = start_of(dealt(week))
            for moves in ways_to_play:
                game = StoredGame(LINK, ("0",), start, moves, 0, 0, is_over=True, deck=str(week))
                began = time.perf_counter()
                outcome = replayed(game)
                seconds.append(time.perf_counter() - began)
                for device in records.names:
                    now += 1
                    own = game.copy(id=new_id(), devices=(device,), began=now - 60, changed=now)
                    records.save_game(own)
                    records.games.save_outcome(await records.games.entry(own.id), outcome)
            await records.flush()
    return statistics.median(seconds)


def fetched(server, path):
    began = time.perf_counter()
    answer = visitor.ask(server, f"/teacher/{path}", headers={"Authorization": f"token {TEACHER}"})
    assert b"front " in answer.body, f"{path} has no words."
    return 1000 * (time.perf_counter() - began)


def milliseconds_of_pages(folder):
    with harness.serving(folder, *visitor.SERVE, *FOR_A_CLASS) as server:
        fetched(server, PAGES[LESSON])  # It starts a worker.
        return {
            name: statistics.median(fetched(server, path) for _ in range(3))
            for name, path in PAGES.items()
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weeks", type=int, default=40, help="in a year")
    year = parser.parse_args().weeks
    holds = []
    lessons = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for weeks in range(year), range(year, 10 * year):
            replaying = 1000 * asyncio.run(fill(folder / "records", weeks))
            games = weeks.stop * GAMES_A_WEEK * PUPILS
            print(f"{games:,} games and {weeks.stop * WORDS_A_WEEK:,} words, against replaying")
            times = milliseconds_of_pages(folder)
            lessons.append(times.pop(LESSON))
            pupils = times.pop(PUPIL)
            whole = games * replaying
            for page, milliseconds in times.items():
                holds.append(report(page, milliseconds, whole, "ms", MOST_OF_REPLAYING))
            holds.append(report(PUPIL, pupils, whole / PUPILS, "ms", MOST_OF_REPLAYING_A_PUPIL))
    print("In ten years' records, against one's")
    holds.append(report(LESSON, lessons[1], lessons[0], "ms", MOST_GROWTH_OF_A_LESSON))
    sys.exit(not all(holds))


if __name__ == "__main__":
    main()
