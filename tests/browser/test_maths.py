"""Formulas among a card's words, in JupyterLab."""

from playwright.sync_api import expect

JAPANESE = r"半径が$r$の円の面積は$\pi r^2$で求められます。"
ARABIC = r"$a-b$ أكبر من $c$"
DISPLAYED = r"\[x=2\]\[y=3\]"
LONG = r"$\frac{\text{the distance that the spot has moved}}{\text{that of the solvent}}$"

MEASURE = """(item) => ({
    pixels: parseFloat(item.style.fontSize),
    card: item.getBoundingClientRect().toJSON(),
    words: item.firstChild.getBoundingClientRect().toJSON(),
    pictures: [...item.querySelectorAll("img")].map((img) => img.getBoundingClientRect().toJSON()),
})"""


def test_the_browser_sets_formulas_among_words(lab):
    board = lab.show(f"pw.Memory(deck={ {JAPANESE: ARABIC, DISPLAYED: LONG}!r})")
    faces = [JAPANESE, ARABIC, DISPLAYED, LONG]
    lab.run(f"for face in {faces!r}: w.play(w.match.state.faces.index(face)); w.wait()")
    items = board.pad.locator(".pw-items > .pw-item")
    expect(items).to_have_count(4)
    lab.page.wait_for_function("document.getAnimations().every((a) => a.playState !== 'running')")
    lab.page.wait_for_function(
        "[...document.querySelectorAll('.pw-inline img')].every((img) => img.naturalWidth)"
    )
    seen = [item.evaluate(MEASURE) for item in items.all()]
    seen.sort(key=lambda item: (round(item["card"]["top"]), item["card"]["left"]))
    shown = dict(zip(lab.value("w.match.state.faces"), seen, strict=True))

    for item in seen:
        assert item["words"]["width"] <= item["card"]["width"] + 1
        assert item["words"]["height"] <= item["card"]["height"] + 1
    assert shown[JAPANESE]["pixels"] >= 12
    assert shown[JAPANESE]["words"]["height"] > 2 * shown[JAPANESE]["pixels"]
    first = shown[ARABIC]["pictures"][0]
    assert first["right"] > shown[ARABIC]["words"]["right"] - 0.2 * shown[ARABIC]["words"]["width"]
    upper, lower = shown[DISPLAYED]["pictures"]
    assert upper["bottom"] <= lower["top"]
    (shrunk,) = shown[LONG]["pictures"]
    assert board.card.locator(".pw-in-full img").bounding_box()["width"] > 1.5 * shrunk["width"]
