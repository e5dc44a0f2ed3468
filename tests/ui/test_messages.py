import pytest

from puzzles_widgets.ui.messages import Click, NoStorage, StoredProgress, read_message


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"kind": "click", "game": 1, "move": 4, "id": 9}, Click(1, 4, 9)),
        ({"kind": "click", "game": 1, "move": True, "id": "9"}, Click(1, None, None)),
        ({"kind": "kept", "solved": ["a", {}], "last": []}, StoredProgress(frozenset("a"), None)),
        ({"kind": "kept"}, NoStorage()),
        ({"kind": "seen", "space": [0, 300]}, None),
        ({"kind": "upload-piece", "name": "no buffer"}, None),
        ({"kind": "unknown"}, None),
        ([], None),
    ],
)
def test_a_message_is_read_as_far_as_it_is_well_formed(data, message):
    assert read_message(data, []) == message
