import puzzles_widgets as pw
from puzzles_widgets.engine.bots import time_limit
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.scheduling.scheduler import ManualClock


def test_a_widget_ends_a_search_whose_positions_are_very_slow(monkeypatch):
    judged = []
    monkeypatch.setattr(time_limit, "clock", lambda: len(judged) / 10)
    live = LiveGame(pw.DotsAndBoxesGame(), ManualClock())
    live.new_game(1, opponent=pw.alpha_beta(evaluate=lambda board: judged.append(board) or 0))
    live.play(0, ("h", 0, 0))
    live.wait()
    assert len(live.now.match.moves) == 2
    assert len(judged) == 51
