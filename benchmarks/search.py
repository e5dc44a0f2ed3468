"""What tracing a search, showing it, checking it and grading with checks cost.

Run: python -m benchmarks.search [--students 10 300]
"""

import argparse
import csv
import gc
import inspect
import statistics
import subprocess
import sys
import time
import zipfile
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import puzzles_widgets as pw
from benchmarks.measuring import report
from notebooks.four_in_a_row import FourInARow
from notebooks.sliding_puzzle import SlidingPuzzle, Tiles, manhattan
from puzzles_widgets import search
from puzzles_widgets.dots_and_boxes import Board
from puzzles_widgets.search.checks.check import KINDS
from puzzles_widgets.testing import check_heuristic, check_search
from tests.search.puzzles import Heap
from tests.search.styles import as_a_students

MOST_FOR_A_TRACE = 3
MOST_FOR_A_STEP = 3
MOST_FOR_A_STUDENT = 1.1
MINIMAX = as_a_students(search.minimax)
SEARCHES = {
    "Nim, with the quickest rules": (MINIMAX, Heap(99, most=4), 10),
    "Dots and Boxes": (MINIMAX, Board(2, 2), 6),
    "Four in a Row": (MINIMAX, pw.Match(FourInARow()).state, 7),
    "8-puzzle, uniform-cost": (search.uniform_cost, Tiles((8, 6, 7, 2, 5, 4, 3, 0, 1))),
}


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def milliseconds_a_step(viewer):
    """The median over jumps to anywhere in the search, each with its tree and board."""
    steps = Random(1).choices(range(viewer.step + 1), k=50)
    return 1000 * statistics.median(timed(setattr, viewer, "step", step)[0] for step in steps)


def time_traces():
    holds = []
    for name, (function, start, *arguments) in SEARCHES.items():
        gc.collect()
        untraced, expected = timed(function, start, *arguments)
        gc.collect()
        traced, trace = timed(pw.trace, function, start, *arguments)
        assert trace.result == expected
        print(f"{name}: {trace.generated:,} states")
        holds.append(report("traced, against untraced", traced, untraced, "s", MOST_FOR_A_TRACE))
        opening, viewer = timed(pw.TraceViewer, trace)
        print(f"  the viewer opens in {opening:.2f} s")
        small = pw.trace(function, start, 3) if arguments else pw.trace(function, near(start))
        small_viewer = pw.TraceViewer(small)
        large_step, small_step = map(milliseconds_a_step, (viewer, small_viewer))
        label = f"a step, against {small.generated:,} states"
        holds.append(report(label, large_step, small_step, "ms", MOST_FOR_A_STEP))
        viewer.close()
        small_viewer.close()
        del trace, viewer
    gc.collect()
    return holds


def near(start):
    return pw.Match(SlidingPuzzle(start.size, scramble=12), seed=1).state


def time_checks():
    print("Checks of a right function, the first time and again")
    checks = {
        kind: partial(check_search, as_a_students(getattr(search, kind.replace("-", "_"))), kind)
        for kind in KINDS
    }
    checks["Manhattan on the 8-puzzle"] = partial(check_heuristic, manhattan, SlidingPuzzle())
    for name, check in checks.items():
        print(f"  {name:32}{1000 * timed(check)[0]:8.0f} ms {1000 * timed(check)[0]:6.0f} ms")


def write_class(path, students):
    """Each has all six searches. Every third has an alpha-beta that never prunes."""
    modules = [inspect.getmodule(getattr(search, kind.replace("-", "_"))) for kind in KINDS]
    source = "\n".join(map(inspect.getsource, modules))
    source = source.replace("from .", "from puzzles_widgets.search.")
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(students):
            mistake = "alpha_beta = minimax" if number % 3 == 2 else ""
            folder = f"Student {number:03}_{1000 + number}_assignsubmission_file"
            archive.writestr(f"{folder}/search.py", f"{source}\nMINE = {number}\n{mistake}\n")


def from_python(handed_in):
    grades = pw.grade(None, handed_in, checks=list(KINDS), progress=False)
    return [grade.score for grade in grades.values()]


def from_the_command_line(handed_in):
    marks = handed_in.with_name("marks.csv")
    command = [sys.executable, "-m", "puzzles_widgets", "grade", handed_in, "--csv", marks]
    subprocess.run([*command, "--checks", ",".join(KINDS)], check=True, stdout=subprocess.DEVNULL)
    with marks.open(encoding="utf-8-sig") as file:
        return [float(row["score"]) for row in csv.DictReader(file)]


def time_grading(sizes):
    holds = []
    for way in from_python, from_the_command_line:
        print(f"Six checks, {way.__name__.replace('_', ' ')}")
        each = []
        for students in sizes:
            with TemporaryDirectory() as folder:
                handed_in = Path(folder, "class.zip")
                write_class(handed_in, students)
                seconds, scores = timed(way, handed_in)
            assert [score == 1 for score in scores] == [n % 3 < 2 for n in range(students)]
            print(f"  {students:4} students {seconds:8.1f} s", flush=True)
            each.append(1000 * seconds / students)
        label = "a student, against a small class"
        holds.append(report(label, each[-1], each[0], "ms", MOST_FOR_A_STUDENT))
    return holds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="*", default=[10, 300])
    sizes = parser.parse_args().students
    holds = time_traces()
    time_checks()
    if sizes:
        holds += time_grading(sizes)
    if not all(holds):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
