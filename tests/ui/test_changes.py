from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from puzzles_widgets.ui._changes import changes

sequences = st.lists(st.integers(0, 9), max_size=40).map(tuple)


@given(sequences, sequences)
def test_the_changes_lead_from_old_to_new(old, new):
    removed, added = changes(old, new)
    assert Counter(old) - Counter(removed) + Counter(added) == Counter(new)
    assert not Counter(removed) - Counter(old)


def test_a_few_edits_in_a_long_sequence_are_all_that_is_found():
    old = tuple(range(5000))
    new = (*old[:700], "a", *old[700:3000], *old[3001:], "b")
    assert changes(old, new) == ([3000], ["a", "b"])


def test_items_that_swap_places_count_as_changed():
    removed, added = changes("xaby", "xbay")
    assert removed == added != []
