import gc

import ipywidgets
import pytest

import puzzles_widgets as pw
from puzzles_widgets.engine.scheduling.scheduler import ManualClock
from puzzles_widgets.search import a_star, alpha_beta, minimax
from tests.search.puzzles import Heap, SixPuzzle, manhattan


@pytest.fixture
def clock(monkeypatch):
    clock = ManualClock()
    monkeypatch.setattr("puzzles_widgets.search.ui.viewer.usual_scheduler", lambda: clock)
    return clock


@pytest.fixture
def viewer(clock):
    viewer = pw.TraceViewer(pw.trace(minimax, Heap(4), 4), pw.trace(alpha_beta, Heap(4), 4))
    yield viewer
    viewer.close()


def shown(pane):
    assert pane._notice.text == ""
    return pane._tree_view.shown


def selected(pane):
    [branch] = [each for each in shown(pane)["branches"] if each["key"] == shown(pane)["selected"]]
    return branch


def choose(pane, key, is_open=None):
    pane._tree_view._receive(None, {"kind": "branch", "key": key, "open": is_open, "id": "1"}, [])


def test_play_goes_through_the_search_and_stops_at_its_end(viewer, clock):
    last = viewer.step
    viewer.playing = True
    assert (viewer.step, viewer._play_button.description) == (0, "Pause")
    clock.advance(1.5)
    assert viewer.step == 3
    assert [len(shown(pane)["branches"]) for pane in viewer._panes] == [4, 4]
    clock.advance(60)
    assert (viewer.step, viewer.playing, viewer._play_button.description) == (last, False, "Play")


def test_a_click_or_leaving_the_page_pauses_it(viewer, clock):
    for interrupt in (lambda: choose(viewer._panes[0], "0"), lambda: viewer._on_seen(None)):
        viewer.step = 0
        viewer.playing = True
        clock.advance(0.5)
        interrupt()
        clock.advance(5)
        assert (viewer.step, viewer.playing) == (1, False)


def test_a_state_that_one_search_cut_off_is_shown_as_that_in_both(viewer):
    full, pruned = viewer._panes
    choose(full, shown(full)["branches"][-1]["key"])
    assert (selected(pruned)["label"], selected(pruned)["detail"]) == ("2", "cut off")
    assert "never tried" in pruned._facts.value
    assert full._surface.frame.scene == pruned._surface.frame.scene


def test_a_branch_closes_and_opens_in_both(viewer):
    before = [len(shown(pane)["branches"]) for pane in viewer._panes]
    choose(viewer._panes[1], "1", is_open=False)
    assert [selected(pane)["isOpen"] for pane in viewer._panes] == [False, False]
    choose(viewer._panes[0], "2")  # a late click on what has just been hidden
    choose(viewer._panes[0], "1", is_open=True)
    assert [len(shown(pane)["branches"]) for pane in viewer._panes] == before


def test_it_speaks_the_language_and_has_a_still_picture():
    viewer = pw.TraceViewer(pw.trace(a_star, pw.Match(SixPuzzle()), manhattan), language="de")
    viewer.step = 2
    [pane] = viewer._panes
    assert shown(pane)["frontier"] == "Front: 2 Zustände"
    assert "Zustände erzeugt" in viewer._repr_mimebundle_()["image/svg+xml"]
    viewer.close()


def test_closing_frees_every_model():
    gc.collect()
    before = set(ipywidgets.widgets.widget._instances)
    pw.TraceViewer(pw.trace(minimax, Heap(4), 4)).close()
    assert set(ipywidgets.widgets.widget._instances) <= before


def test_bad_values_are_refused(viewer):
    with pytest.raises(ValueError, match="step must be from 0 to"):
        viewer.step = 999
    with pytest.raises(TypeError, match="what trace returns"):
        pw.TraceViewer(minimax)
