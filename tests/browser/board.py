"""A game on a page, as a test's hands and eyes."""

from playwright.sync_api import expect

from puzzles_widgets.drawing import LIGHT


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

    def expect_colour(self, x, y, role, theme=LIGHT):
        """Waits for the canvas to have a role's colour there, or with None no paint."""
        self.page.wait_for_function(
            """([pad, x, y, width, wanted]) => {
                const canvas = pad.closest(".pw-board").querySelector("canvas.pw-canvas");
                const unit = canvas.width / width;
                const [r, g, b, a] = canvas.getContext("2d").getImageData(x * unit, y * unit, 1, 1).data;
                const hex = [r, g, b].map((n) => n.toString(16).padStart(2, "0")).join("");
                return (a ? `#${hex}` : null) === wanted;
            }""",
            arg=[self.pad.element_handle(), x, y, self.width, role and theme[role]],
        )
