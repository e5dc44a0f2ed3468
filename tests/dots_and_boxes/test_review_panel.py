import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import solve


def play_out(driver, choose):
    driver.settle()
    while not driver.match.is_over:
        driver.click(choose(driver.match.state))
        driver.settle()


def colours(scene):
    return {getattr(shape, "stroke", None) for shape in scene.shapes}


def test_review_jumps_to_the_move_that_lost(drive):
    def worst(board):
        values = solve(board).move_values
        return min(values, key=values.get)

    driver = drive(pw.DotsAndBoxes(2, 2, lambda board: solve(board).best[0]))
    play_out(driver, worst)
    driver.press("Review")
    driver.settle()
    driver.press("Losing Move")
    panel = driver.widget._body.dialog.sheet.children[1]
    assert "exact from move 1 on" in panel._verdict.value
    assert driver.match.movers[panel.index] == 0
    assert solve(driver.match.rewind(panel.index).state).value >= 0
    assert {"accent", "note"} <= colours(panel._surface.frame.scene)
    assert panel._plot.value.count("<rect") > 12
