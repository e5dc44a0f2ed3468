"""A student's report, opened from a file."""

from playwright.sync_api import expect

import puzzles_widgets as pw


def test_the_lost_game_can_be_stepped_through_and_saved_on_a_phone(new_page, tmp_path):
    name, game = "</script><b>Ada", pw.DotsAndBoxesGame(2, 2)
    options = {"games": 2, "seed": 1, "move_time": 30, "workers": 1, "progress": False}
    grades = pw.grade(game, {name: lambda board: board.moves()[4]}, against="hard", **options)
    grades.write_reports(tmp_path)
    lost = grades[name].lost_game
    page = new_page(viewport={"width": 320, "height": 568})
    page.goto(next(tmp_path.glob("*.html")).as_uri())

    words, board = page.get_by_role("status"), page.get_by_role("img", name="The board")
    expect(words).to_contain_text(f"Move {len(lost.moves)} of {len(lost.moves)}")  # the fault
    page.get_by_role("slider").fill("0")
    empty = board.inner_html()
    page.get_by_role("button", name="Back").click()
    page.get_by_role("button", name="Next").dblclick()
    expect(words).to_contain_text(f"Move 2 of {len(lost.moves)}")
    expect(words).to_contain_text(name)
    assert board.inner_html() != empty
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    score = page.get_by_role("columnheader", name="Score").bounding_box()
    assert score["x"] + score["width"] <= 308

    with page.expect_download() as download:
        page.get_by_role("link", name="Save this game").click()
    assert pw.Match.load(download.value.path()) == lost


def test_a_failed_checks_whole_tree_is_seen_on_a_phone(new_page, tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "ada.py").write_text("def a_star(state, heuristic): return ['S']")
    grades = pw.grade(None, tmp_path / "class", checks=["a-star"], progress=False)
    grades.write_reports(tmp_path)
    page = new_page(viewport={"width": 320, "height": 568})
    page.goto(next(tmp_path.glob("*.html")).as_uri())
    tree = page.get_by_role("img", name="The case, as a tree")
    assert tree.evaluate("image => image.naturalWidth") > 320
    assert tree.bounding_box()["width"] <= 296
