"""A game on a page, as a test's hands and eyes."""

import ast
import contextlib

from playwright.sync_api import expect

from puzzles_widgets.dots_and_boxes import Line
from puzzles_widgets.dots_and_boxes.picture import MARGIN, middle
from puzzles_widgets.drawing import LIGHT
from tests.browser import harness


def line(direction, row, col):
    """The middle of a line of Dots and Boxes."""
    return middle(Line(direction, row, col))


def dot(row, col):
    return col + MARGIN, row + MARGIN


def card(position, columns=4, pitch=1):
    """A plain spot on a Memory card, near its top left corner."""
    row, column = divmod(position, columns)
    return 0.3 + column * pitch, 0.225 + row


class Notebook:
    """A notebook in JupyterLab whose second cell shows the variable `w`."""

    def __init__(self, page):
        self.page = page

    def show(self, expression, width=None):
        self.run(f"w and w.close(); w = {expression}")
        expect(self.page.locator(".pw-card")).to_have_count(0)
        self.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
        harness.command(self.page, "notebook:run-cell")
        return Board(self.page, width or self.value("w._surface.frame.scene.width")).ready()

    def run(self, code):
        return harness.in_kernel(self.page, code)

    def value(self, expression):
        """An expression's value, after the kernel has dealt with all that the page has sent."""
        return ast.literal_eval(self.run(f"print(repr({expression}))"))

    @contextlib.contextmanager
    def busy(self, then="pass"):
        """Keeps the kernel in a cell until the block ends, when the cell goes on with `then`."""
        self.page.evaluate(
            """(code) => new Promise((asked) => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                const future = kernel.requestExecute({ code, allow_stdin: true });
                future.onStdin = ({ header }) => {
                    const reply = { status: "ok", value: "" };
                    window.answer = () => future.sendInputReply(reply, header);
                    asked();
                };
            })""",
            f"input(); {then}",
        )
        try:
            yield
        finally:
            self.page.evaluate("answer()")

    def moves(self):
        return self.value("[m if isinstance(m, int) else tuple(m) for m in w.match.moves]")


class Board:
    """Places are in board units, on the scene given by `width`."""

    def __init__(self, page, width, number=0):
        self.page, self.width = page, width
        self.card = page.locator(".pw-card").nth(number)
        self.pad = self.card.get_by_role("application").first
        self.status = self.card.get_by_role("status").first
        self.dialog = self.card.get_by_role("dialog")

    def ready(self):
        """Waits until a person may move, on a canvas that is painted for this page."""
        expect(self.pad).to_have_attribute("data-mode", "play", timeout=60_000)
        self.page.wait_for_function(
            """(pad) => {
                const canvas = pad.closest(".pw-board").querySelector("canvas.pw-canvas");
                const wanted = Math.min(4096, pad.getBoundingClientRect().width * devicePixelRatio);
                return canvas && canvas.width >= wanted - 1;
            }""",
            arg=self.pad.element_handle(),
        )
        return self

    def button(self, label):
        return self.card.get_by_role("button", name=label, exact=True).first

    def at(self, x, y):
        """A place's position in the window."""
        box = self.pad.bounding_box()
        unit = box["width"] / self.width
        return box["x"] + x * unit, box["y"] + y * unit

    def click(self, x, y):
        self.page.mouse.click(*self.at(x, y))

    def tap(self, x, y):
        self.page.touchscreen.tap(*self.at(x, y))

    def drag(self, first, *others):
        self.page.mouse.move(*self.at(*first))
        self.page.mouse.down()
        for place in others:
            self.page.mouse.move(*self.at(*place), steps=3)
        self.page.mouse.up()

    def swipe(self, start, end, *, rests=False):
        """A finger that `rests` before it is lifted does not fling what it has scrolled."""
        session = self.page.context.new_cdp_session(self.page)
        (x1, y1), (x2, y2) = self.at(*start), self.at(*end)
        for step in range(6):
            point = {"x": x1 + (x2 - x1) * step / 5, "y": y1 + (y2 - y1) * step / 5}
            touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [point]}
            session.send("Input.dispatchTouchEvent", touch)
        if rests:
            self.page.wait_for_timeout(150)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def exit(self):
        """Leaves a game that is in play."""
        self.button("Exit").click()
        self.dialog.get_by_role("button", name="Exit").click()

    def expect_colour(self, x, y, role, theme=LIGHT):
        """Waits for the canvas to have a role's colour there, or with None no paint."""
        self.page.wait_for_function(
            """([pad, x, y, width, wanted]) => {
                const canvas = pad.closest(".pw-board").querySelector("canvas.pw-canvas");
                const unit = canvas.width / width;
                const context = canvas.getContext("2d");
                const [r, g, b, a] = context.getImageData(x * unit, y * unit, 1, 1).data;
                const hex = [r, g, b].map((n) => n.toString(16).padStart(2, "0")).join("");
                return (a ? `#${hex}` : null) === wanted;
            }""",
            arg=[self.pad.element_handle(), x, y, self.width, role and theme[role]],
        )

    def pixels_unlike_a_fresh_paint(self, notebook):
        """Counts the pixels that change when all is painted again.

        Under a clip Chromium smooths edges differently and rounds by a level or two, so neither
        counts.
        """
        grab = """async (pad) => {
            await new Promise(requestAnimationFrame);
            const canvas = pad.closest(".pw-board").querySelector("canvas.pw-canvas");
            window.older = window.newer;
            window.newer = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        }"""
        notebook.run("w.wait()")
        self.pad.evaluate(grab)
        notebook.run("w._surface._repaint()")
        self.pad.evaluate(grab)
        return self.page.evaluate(
            """() => {
                const [was, is] = [older, newer].map(({ data }) => new Uint32Array(data.buffer));
                const around = [-newer.width, 0, newer.width].flatMap((n) => [n - 1, n, n + 1]);
                const isFlat = (i) => around.every((step) => is[i + step] === is[i]);
                const differs = (n) => Math.abs(older.data[n] - newer.data[n]) > 2;
                const hasChanged = (i) => [0, 1, 2, 3].some((channel) => differs(4 * i + channel));
                return is.filter((p, i) => p !== was[i] && isFlat(i) && hasChanged(i)).length;
            }"""
        )
