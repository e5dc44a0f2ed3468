import pytest
from ipywidgets.widgets.widget import _instances as models

import puzzles_widgets as pw


def test_a_replay_shows_each_position_and_frees_itself():
    match, before = pw.run_match(pw.DotsAndBoxesGame(2, 2), ["easy", "hard"], seed=1), set(models)
    replay = pw.Replay(match)
    for index in (0, 12, 5):
        replay.index = index
        assert replay._surface.frame.scene == match.game.draw(
            match.rewind(index).state, match.players
        )
    with pytest.raises(ValueError, match="0 to 12"):
        replay.index = 13
    replay.close()
    assert set(models) == before


def test_a_replay_of_memory_shows_a_miss_face_up():
    match = pw.Match(pw.MemoryGame(2, faces=[("a", "b"), ("c", "d")]), seed=1)
    replay = pw.Replay(match.play(match.state.faces.index("a")).play(match.state.faces.index("c")))
    replay.index = 2
    assert len(replay._surface.frame.scene.turned) == 2
    assert "No match" in replay._surface.frame.announcement
    replay.close()
