from dataclasses import replace

import pytest
from ipywidgets.widgets.widget import _instances as models

import puzzles_widgets as pw

MATCH = pw.run_match(pw.DotsAndBoxesGame(2, 2), ["easy", "hard"], seed=1)


@pytest.fixture
def frame_at(clock):
    def slide(replay, index):
        replay.index = index
        clock.advance(1)
        return replay._surface.frame

    return slide


def test_a_replay_shows_each_position_and_frees_itself(frame_at):
    before = set(models)
    replay = pw.Replay(MATCH)
    for index in (0, 12, 5):
        wanted = MATCH.game.draw(MATCH.rewind(index).state, MATCH.players)
        assert frame_at(replay, index).scene == wanted
    with pytest.raises(ValueError, match="0 to 12"):
        replay.index = 13
    replay.close()
    assert set(models) == before


def test_a_replay_of_memory_shows_a_miss_face_up(frame_at):
    match = pw.Match(pw.MemoryGame(2, faces=[("a", "b"), ("c", "d")]), seed=1)
    replay = pw.Replay(match.play(match.state.faces.index("a")).play(match.state.faces.index("c")))
    frame = frame_at(replay, 2)
    assert len(frame.scene.turned) == 2
    assert "No match" in frame.announcement
    replay.close()


def test_a_burst_of_moves_is_one_frame_of_the_last(clock):
    class Counting(pw.Replay):
        def annotate(self, scene, index):
            painted.append(index)
            return scene

    painted = []
    replay = Counting(MATCH)
    for index in 1, 2, 3:
        replay.index = index
    assert painted == [0, 1, 2, 3]
    for index in [*range(10)] * 20:
        replay.index = index
    clock.advance(1)
    assert len(painted) <= 10
    assert (painted[-1], clock.pending) == (9, 0)
    for index in [*range(10)] * 2:
        replay.index = index
    assert clock.pending == 1
    replay.close()
    assert clock.pending == 0


def test_nobody_is_said_to_have_made_the_starting_position(frame_at):
    replay = pw.Replay(pw.Match(MATCH.game, players=["human", "hard"], moves=MATCH.moves, setup=2))
    first, last, played = (frame_at(replay, index) for index in (1, 2, 3))
    assert first.announcement.startswith("The set-up draws the")
    assert last.announcement.startswith("The set-up draws the")
    assert played.announcement.startswith("You draw the")
    assert (first.status, last.status) == ("Setting up", "Your turn")
    assert [chip.is_active for chip in first.chips + last.chips] == [False, False, True, False]
    replay.close()


def test_a_move_that_cannot_be_shown_is_reported_until_one_can(frame_at):
    class Faulty(pw.Replay):
        def annotate(self, scene, index):
            return replace(scene, caption=str(1 / (3 - index)))

    replay = Faulty(MATCH)
    frame_at(replay, 3)
    assert "ZeroDivisionError" in replay._notice.text
    assert (frame_at(replay, 2).scene.caption, replay._notice.text) == ("1.0", "")
    replay.close()
