from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from puzzles_widgets.drawing import Bounds, Rect
from puzzles_widgets.ui.board.changes import Changes
from puzzles_widgets.ui.board.painter import ShapeIndex

sequences = st.lists(st.integers(0, 9), max_size=40).map(tuple)
places = st.floats(-3, 300)
lengths = st.floats(0, 4)
rects = st.builds(Rect, st.just(0), places, st.just(1), lengths)


@given(sequences, sequences)
def test_the_changes_lead_from_old_to_new(old, new):
    changes = Changes(old, new)
    items = list(old)
    for place, replacement in changes.splices:
        items[place] = replacement
    assert tuple(items) == new
    assert Counter(old) - Counter(changes.removed) + Counter(changes.added) == Counter(new)


def test_a_few_edits_in_a_long_sequence_are_all_that_is_found():
    old = tuple(range(5000))
    changes = Changes(old, (*old[:700], "a", *old[700:3000], *old[3001:], "b"))
    assert (changes.removed, changes.added) == ([3000], ["a", "b"])


def test_items_that_swap_places_count_as_changed():
    changes = Changes("xaby", "xbay")
    assert changes.removed == changes.added != []


@given(st.lists(rects, min_size=2), st.lists(rects), st.floats(-3, 3), lengths)
def test_the_index_agrees_with_a_plain_search(old, more, offset, height):
    new = [*old[1:], *more, old[0]]
    top = old[0].y + offset
    index = ShapeIndex(old)
    index.apply(Changes(old, new))
    expected = [rect for rect in new if rect.y < top + height and rect.bounds.bottom > top]
    assert index.touching(new, [Bounds(0, top, 1, top + height)]) == expected
