"""One live game, and what each of its viewers is told."""

from dataclasses import dataclass

import pytest

import puzzles_widgets as pw
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.snapshot import Phase
from puzzles_widgets.engine.scheduling.scheduler import ManualClock
from puzzles_widgets.engine.viewers import Viewer
from puzzles_widgets.testing import check_game
from tests.engine.toy_games import Blabbing, Hands, Nim, RockPaperScissors


def table(game, players=(pw.HUMAN, pw.HUMAN)):
    """A live game, and the snapshots of each seat, of a shared screen and of a spectator."""
    live, heard = LiveGame(game, ManualClock()), ([], [], [], [])
    live.new_game(1, players=players)
    for seats, snapshots in zip(([0], [1], None, []), heard, strict=True):
        live.subscribe(Viewer(seats), snapshots.append)
    return live, heard


def words_in(snapshots):
    return " ".join(f"{s.scene.caption} {s.status} {s.announcement}" for s in snapshots)


@pytest.mark.parametrize("game", [RockPaperScissors(), Blabbing()])
def test_a_secret_move_is_told_to_its_mover_alone(game):
    live, (first, second, shared, spectator) = table(game)
    live.play(0, "paper")
    live.wait()
    assert "paper" in first[-1].announcement
    assert "paper" not in words_in(second + spectator + shared[-1:])
    assert second[-1].announcement == "Player 1 makes a move."
    live.play(1, "rock")
    live.wait()
    assert {heard[-1].scene.caption for heard in (first, second, spectator)} == {"paper rock"}


@pytest.mark.parametrize("game", [RockPaperScissors(), Blabbing()])
def test_a_bots_secret_reaches_neither_a_widget_nor_a_replay(drive, game):
    driver, frames = drive(pw.GameWidget(game, [lambda view: "paper", pw.HUMAN])), []
    for _ in range(20):
        driver.advance(0.1)
        frames.append(driver._frame)
    replay = pw.Replay(pw.Match(game, players=["random", pw.HUMAN], moves=["paper"], setup=1))
    frames.append(replay._surface.frame)
    replay.close()
    assert driver.match.moves == ("paper",)
    assert not [f for f in frames if "paper" in f"{f.scene.caption} {f.status} {f.announcement}"]


def test_a_secret_that_comes_after_the_start_still_rules_out_undo_and_search():
    assert RockPaperScissors().hides_information
    assert list(RockPaperScissors().bots()) == ["random"]


def test_check_game_finds_a_hook_that_gives_a_secret_away():
    check_game(RockPaperScissors())
    with pytest.raises(AssertionError, match=r"describe\(\) gives a secret away"):
        check_game(Blabbing())


def test_a_move_counts_only_from_its_own_seat():
    live, heard = table(Nim())
    assert [snapshots[-1].may_move for snapshots in heard] == [True, False, True, False]
    assert not any(live.click(seat, live.now.game_id, [1]) for seat in (1, None))
    with pytest.raises(pw.IllegalMoveError, match="Seat 0 is to move, not seat 1"):
        live.play(1, 1)
    live.play(0, 1)
    assert [snapshots[-1].may_move for snapshots in heard] == [False, True, True, False]
    assert [snapshots[-1].undo_point for snapshots in heard] == [0, None, 0, None]


def test_a_spectator_sees_what_all_the_players_see():
    live, (first, _, _, spectator) = table(pw.MemoryGame(4, 2))
    live.play(0, 0)
    assert spectator[-1].scene == first[-1].scene
    assert spectator[-1].announcement == first[-1].announcement


def test_bots_rest_only_once_every_viewer_has_left():
    live = LiveGame(Nim(30), clock := ManualClock())
    live.new_game(1, players=["random", "random"])
    for viewer in (viewers := [Viewer([]), Viewer([])]):
        live.subscribe(viewer, lambda snapshot: None)
    counts = []
    for viewer in viewers:
        live.unsubscribe(viewer)
        clock.advance(1)
        counts.append(len(live.now.match.moves))
    assert 0 < counts[0] == counts[1]
    assert live.now.phase is not Phase.OVER


class Glimpse:
    """A view that cannot compare itself."""

    __slots__ = ("picks", "scores", "to_move")

    def __init__(self, state):
        self.picks, self.scores, self.to_move = (), (0, 0), state.to_move

    def moves(self):
        return ()


@pytest.mark.parametrize(
    "hand", [("red 1",), ("red 1", "red 2"), tuple(f"red {n}" for n in range(999))]
)
@pytest.mark.parametrize("view", [Glimpse, lambda state: Hands(("?",) * len(state.picks))])
def test_a_card_played_face_down_from_a_hidden_hand_stays_secret(hand, view):
    @dataclass(frozen=True)
    class Cards(Hands):
        def moves(self):
            return hand

        def play(self, move):
            return Cards((move,))

        def view(self, seat):
            return view(self) if seat else self

    class FaceDown(RockPaperScissors):
        def start(self, rng):
            return Cards()

        def draw(self, view, players):
            drawn.append(view)
            return super().draw(Hands(), players)

        def describe(self, step, players):
            return step.move.split()[0] if len(hand) > 1 else super().describe(step, players)

    drawn = []
    live, (_, second, _, _) = table(FaceDown(), [lambda view: "red 1", pw.HUMAN])
    live.wait()
    assert second[-1].announcement == "bot makes a move."
    assert len(drawn) < 20


def test_a_player_who_has_a_name_is_spoken_of_and_not_to():
    [you], [ann] = (pw.Match(pw.MemoryGame(), names=[name]).players for name in ("", "Ann"))
    assert (you.does("win"), ann.does("win")) == ("You win", "Ann wins")
