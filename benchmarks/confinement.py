"""What confinement costs: the whole `grade` command beside that of another checkout, in turns.

Run: python benchmarks/confinement.py [CHECKOUT]

With no checkout, such as one of release 1.0.0, the other side is this one with --trusted.
"""

import csv
import os
import statistics
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

MOST_TIMES = 1.2
ROUNDS = 5
THIS_CHECKOUT = Path(__file__).parents[1]
RANDOM = "import random\ndef bot(board):\n    return random.choice(board.moves())"
GREEDY = "def bot(board):\n    return max(board.moves(), key=lambda m: sum(board.play(m).scores))"
NUMPY = (
    "import numpy as np\nweights = np.fromfile('weights.bin', np.uint8)\n"
    "def bot(board):\n    return board.moves()[int(weights[:9].sum()) % len(board.moves())]"
)
DOTS = "--game=dots-and-boxes --against=easy,medium,hard"
# Each student's files, how many students, and the flags. The bots answer at once, which is the
# worst case: any thinking costs both sides the same.
CASES = {
    "3x3, 10 games": ({"bot.py": RANDOM}, 24, f"{DOTS} --rows=3 --cols=3"),
    "3x3, 60 games": ({"bot.py": RANDOM}, 8, f"{DOTS} --rows=3 --cols=3 --games=60"),
    "3x3, one worker": ({"bot.py": RANDOM}, 12, f"{DOTS} --rows=3 --cols=3 --workers=1"),
    "5x5, 20 games": ({"bot.py": GREEDY}, 6, f"{DOTS} --rows=5 --cols=5 --games=20"),
    "numpy, 20 MB": ({"bot.py": NUMPY, "weights.bin": "1" * 20_000_000}, 8, f"{DOTS} --rows=3"),
    "Memory": ({"bot.py": RANDOM}, 12, "--game=memory --pairs=6 --against=easy,hard"),
}


def grade(handed_in: Path, checkout: Path, flags: list[str]) -> tuple[float, list[str]]:
    """The seconds that the command takes, and the marks that it gives."""
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "puzzles_widgets", "grade", handed_in, *flags]
        environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
        start = time.perf_counter()
        subprocess.run(
            [*command, "--seed=1", "--csv=marks.csv"],
            check=True,
            cwd=folder,
            env=environment,
            stdout=subprocess.DEVNULL,
        )
        seconds = time.perf_counter() - start
        with Path(folder, "marks.csv").open(encoding="utf-8-sig") as file:
            rows = [*csv.DictReader(file)]
    assert {row["faults"] for row in rows} == {"0"}
    return seconds, [row["score"] for row in rows]


def measure(files: dict[str, str], students: int, flags: str) -> tuple[float, float]:
    other = (Path(sys.argv[1]), []) if sys.argv[1:] else (THIS_CHECKOUT, ["--trusted"])
    with TemporaryDirectory() as folder:
        handed_in = Path(folder, "class.zip")
        with zipfile.ZipFile(handed_in, "w") as archive:
            for n in range(students):
                for name, text in files.items():
                    archive.writestr(f"Student {n}_{1000 + n}_assignsubmission_file/{name}", text)
        theirs, ours = [], []
        for _ in range(ROUNDS):
            theirs.append(grade(handed_in, other[0], [*flags.split(), *other[1]]))
            ours.append(grade(handed_in, THIS_CHECKOUT, flags.split()))
    assert all(marks == ours[0][1] for _, marks in theirs + ours), "The marks differ."
    return statistics.median(s for s, _ in theirs), statistics.median(s for s, _ in ours)


def main() -> None:
    print(f"{'':16} {'other':>8} {'confined':>9}  ratio")
    ratios = []
    for name, case in CASES.items():
        theirs, ours = measure(*case)
        ratios.append(ours / theirs)
        print(f"{name:16} {theirs:6.1f} s {ours:7.1f} s  {ours / theirs:5.2f}", flush=True)
    print(f"Target: at most {MOST_TIMES} times")
    if max(ratios) > MOST_TIMES:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
