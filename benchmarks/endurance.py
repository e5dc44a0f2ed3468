"""Leaks and races, in a JupyterLab kernel with Chromium showing the widgets.

python -m benchmarks.endurance

Memory is the kernel's resident size. The baseline is a bare ipycanvas, opened and closed alike.
"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser import harness
from tests.browser.board import Notebook

IN_KERNEL = """
import gc, random, threading, time, ipycanvas, ipywidgets, psutil
import puzzles_widgets as pw
from ipywidgets.widgets.widget import _instances as models
w, place = None, ipywidgets.Box()

def census():
    time.sleep(0.7)
    gc.collect()
    return threading.active_count(), len(models), psutil.Process().memory_info().rss / 1e6

def new_game():
    w.new_game()
    w.play(w.match.state.moves()[0])

def open_and_close(make):
    place.children = [widget := make()]
    if isinstance(widget, pw.GameWidget):
        widget.play(widget.match.state.moves()[0])
    time.sleep(0.05)
    place.children = []
    widget.close()
    widget.layout.close()

def storm(widget, actions, closes):
    problems, threads = [], 4

    def act(rng):
        for number in range(actions // threads):
            choice, moves = rng.random(), widget.match.state.moves()
            try:
                if closes and number == actions // threads - 10:
                    widget.close()
                elif choice < 0.02 or not moves:
                    widget.new_game()
                elif choice < 0.15 and isinstance(widget, pw.DotsAndBoxes):
                    widget.undo()
                else:
                    widget.play(rng.choice(moves))
            except pw.IllegalMoveError:
                pass  # another thread got there first
            except Exception as error:
                if not (closes and "closed" in str(error)):
                    problems.append(repr(error))
            time.sleep(rng.random() / 300)

    rngs = [random.Random(random.random()) for _ in range(threads)]
    workers = [threading.Thread(target=act, args=[rng], daemon=True) for rng in rngs]
    [worker.start() for worker in workers]
    [worker.join(60) for worker in workers]
    widget.wait(10)
    return problems + ["deadlock" for worker in workers if worker.is_alive()]
"""
STORMY = [
    "pw.DotsAndBoxes(4, 4, 'hard')",
    "pw.Memory(6, opponent='hard')",
    "pw.DotsAndBoxes(3, 5, pw.HUMAN, analysis=True)",
]


def repeat(notebook, label, statement, count, batch):
    """In batches, which keeps under Jupyter's limit on the rate of messages."""

    def census_after(times):
        for _ in range(times // batch):
            notebook.run(f"for _ in range({batch}): {statement}")
        notebook.run("w and w.new_game()")
        return notebook.value("census()")

    start = census_after(count // 5)  # fills the caches
    half, end = census_after(count // 2), census_after(count // 2)
    print(
        f"{label:<28} threads {start[0]} -> {end[0]}, models {start[1]} -> {end[1]}, "
        f"MB {start[2]:.1f} -> {half[2]:.1f} -> {end[2]:.1f} ({end[2] / start[2]:.3f}x)"
    )


def storms(notebook, rounds=10, actions=1000):
    problems, pixels = [], 0
    for number in range(rounds):
        board = notebook.show(STORMY[number % len(STORMY)])
        notebook.run(f"random.seed({number}); w.speed = 200")
        problems += notebook.value(f"storm(w, {actions - 100}, closes=False)")
        notebook.run("w.analysis = False")
        pixels += board.pixels_unlike_a_fresh_paint(notebook)
        shown = "w.match.game.draw(w.match.state.view(0), w.match.players).shapes"
        if not notebook.value(f"w._surface.frame.scene.shapes == {shown}"):
            problems.append("the last frame is not of the last state")
        problems += notebook.value("storm(w, 100, closes=True)")
    print(
        f"{rounds * actions:,} actions from 4 threads: {len(problems)} problems {problems[:3]}, "
        f"{pixels} pixels unlike a fresh paint"
    )


def main():
    expect.set_options(timeout=30_000)
    with (
        tempfile.TemporaryDirectory() as folder,
        harness.jupyter(Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        page = harness.launch(playwright).new_page(viewport={"width": 1100, "height": 1500})
        harness.open_notebook(page, server, "lab", f"{IN_KERNEL}\nplace", "w")
        notebook = Notebook(page)
        repeat(notebook, "200 bare canvases", "open_and_close(ipycanvas.Canvas)", 200, 5)
        for game in "pw.Memory", "pw.DotsAndBoxes":
            repeat(notebook, f"200 of {game}", f"open_and_close({game})", 200, 5)
        for game in "pw.Memory()", "pw.DotsAndBoxes()":
            notebook.show(game)
            repeat(notebook, f"1,000 new {game}", "new_game()", 1000, 50)
        storms(notebook)


if __name__ == "__main__":
    main()
