"""What grading 120 students costs beside grading 12: the whole command, from a zip to reports.

Run: python benchmarks/grading.py [GAMES]
"""

import csv
import os
import resource
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

GAMES = int(sys.argv[1]) if sys.argv[1:] else 30
MOST_TIMES = 11
KINDS = [
    "import random\ndef bot(board):\n    return random.choice(board.moves())",
    "def bot(board):\n    return board.moves()[0]",
    "def bot(board):\n    return max(board.moves(), key=lambda m: sum(board.play(m).scores))",
    "import puzzles_widgets as pw\nbot = pw.DotsAndBoxesGame().bots()['medium']",
    "def bot(board):\n    return board.moves()[1]",
    "def bot(board)\n    return board.moves()[0]",
]


def processor_seconds() -> float:
    """Those of the command and of all the bots, each of which is waited for."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(students: int, games: int) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        handed_in, marks = Path(folder, "class.zip"), Path(folder, "marks.csv")
        with zipfile.ZipFile(handed_in, "w") as archive:
            for n in range(students):
                path = f"Student {n:03}_{1000 + n}_assignsubmission_file/bot.py"
                archive.writestr(path, f"# {n}\n{KINDS[n % len(KINDS)]}\n")
        options = "--game=dots-and-boxes --rows=3 --cols=3 --against=easy,medium,hard --seed=1"
        command = [sys.executable, "-m", "puzzles_widgets", "grade", handed_in]
        command += [*options.split(), f"--games={games}", "--csv", marks]
        start, used = time.perf_counter(), processor_seconds()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        wall, processor = time.perf_counter() - start, processor_seconds() - used
        with marks.open(encoding="utf-8-sig") as file:
            scores = [float(row["score"]) for row in csv.DictReader(file)]
        assert scores == scores[: len(KINDS)] * (students // len(KINDS)), "Like bots differ."
        assert len(os.listdir(Path(folder, "marks-reports"))) == students
    print(f"{students:8} {3 * games * students:7,} {wall:8.1f} s {processor:8.1f} s")
    return wall, processor


def main() -> None:
    print("students   games       wall  processor")
    # A short run shows how much of the cost is start-up, which would flatter the ratio.
    start_up = measure(len(KINDS), 1)[0]
    small, large = measure(12, GAMES), measure(120, GAMES)
    wall, processor = (many / few for many, few in zip(large, small, strict=True))
    print(f"\nThe short run took {start_up / small[0]:.0%} as long as the class of 12.")
    print(f"Ten times the students: {wall:.1f} times as long, {processor:.1f} times the processor")
    print(f"Target: at most {MOST_TIMES} times")
    if max(wall, processor) > MOST_TIMES:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
