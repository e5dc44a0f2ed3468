import copy
import json
import threading
from dataclasses import dataclass, replace
from xml.etree import ElementTree

import pytest

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board
from puzzles_widgets.search import a_star, alpha_beta, breadth_first, minimax, uniform_cost
from puzzles_widgets.search.checks.maps import PathCase
from puzzles_widgets.search.tracing import recording
from puzzles_widgets.search.tracing import trace as tracing
from puzzles_widgets.search.tracing.branches import as_lines
from puzzles_widgets.search.tracing.outline import Outline, Spot
from tests.engine.roads import Town
from tests.search.puzzles import Heap, Nim, Six, SixPuzzle, manhattan
from tests.search.styles import with_parents

START = pw.Match(SixPuzzle()).state


def outline_of(trace, step=None):
    outline = Outline(trace._tree, trace._result_nodes)
    if step is not None:
        outline.go_to(step)
    return outline


def lines_of(trace, step=None):
    return as_lines(outline_of(trace, step).root())


def test_it_counts_each_play_and_changes_nothing():
    play = Board.play
    board = Board(1, 2)
    traced = pw.trace(minimax, board, 3)
    assert traced.result == minimax(board, 3)
    assert (traced.generated, traced.expanded) == (7 + 7 * 6 + 7 * 6 * 5, 1 + 7 + 7 * 6)
    assert Board.play is play
    assert repr(traced) == "<Trace of minimax(state, 3): 259 states made>"


def test_the_search_gets_real_states_and_its_keywords():
    def search(state, *, depth):
        return state, state.play(taken=depth)

    start = Heap(5)
    traced = pw.trace(search, start, depth=2)
    assert traced.result[0] is start
    assert traced.result[1] == Heap(3, to_move=1)
    assert type(traced.result[1]) is Heap
    assert traced._tree.moves == [None, 2]


def test_the_tree_has_values_bounds_repeats_and_cut_offs():
    assert lines_of(pw.trace(alpha_beta, Heap(4), 4)) == [
        "▲ start",
        "├─ ▼ 1 [1]",
        "│  ├─ ▲ 1 [1]",
        "│  │  ├─ ▼ 1 [−1]",
        "│  │  │  └─ ■ 1 [−1]",
        "│  │  └─ ■ 2 [1]",
        "│  └─ ▲ 2 [1]",
        "│     └─ ■ 1 [1] ↺",
        "└─ ▼ 2 [≤ 1]",
        "   ├─ ▲ 1 [1] ↺",
        "   │  └─ ■ 1 [1] ↺",
        "   └─ 2 [cut off]",
    ]


def test_a_step_shows_only_what_was_known_by_then():
    traced = pw.trace(alpha_beta, Heap(4), 4)
    assert lines_of(traced, 0) == ["▲ start"]
    assert lines_of(traced, 3) == ["▲ start", "└─ ▼ 1", "   └─ ▲ 1", "      └─ ▼ 1"]
    shown = ["".join(lines_of(traced, step)) for step in range(traced._tree.last_step + 1)]
    assert ["cut off" in text for text in shown][-5:] == [False, False, True, True, True]


def test_a_heuristic_gives_values_and_its_own_plays_are_not_the_searchs():
    def looking_ahead(six):
        return min([manhattan(six.play(move)) + 1 for move in six.moves()], default=0)

    traced = pw.trace(a_star, START, looking_ahead)
    assert traced.result == a_star(START, looking_ahead)
    assert traced.generated == sum(map(len, traced._tree.children.values()))
    assert lines_of(traced)[0] == "start [0 + 4 = 4]"
    assert traced._result_in_words() == "4 moves, costing 4"


def test_a_function_that_gives_states_is_part_of_the_search():
    def successors(state):
        return [state.play(move) for move in state.moves()]

    assert pw.trace(lambda state, after: after(state), Heap(5), successors).generated == 2


def test_moves_that_the_rules_try_are_not_the_searchs():
    @dataclass(frozen=True)
    class Careful(Heap):
        def moves(self):
            return [move for move in super().moves() if self.play(move).stones]

        def play(self, taken):
            return Careful(super().play(taken).stones)

    traced = pw.trace(lambda state: [state.play(move) for move in state.moves()], Careful(5))
    assert traced.generated == 2


def test_copies_belong_to_the_tree_and_states_made_by_hand_are_counted():
    def search(state):
        copy.deepcopy(copy.deepcopy(state).play(1)).play(2)
        replace(state, stones=9).play(1)

    traced = pw.trace(search, Heap(5))
    assert traced.generated == 3
    assert traced._tree.moves_to(2) == (1, 2)
    assert traced._tree.strays == 1


def test_deepening_plays_a_node_again_and_makes_no_new_one():
    traced = pw.trace(pw.alpha_beta(depth=3), Heap(9), pw.Context())
    assert len(traced._tree) - 1 < traced.generated == traced._tree.last_step


def test_other_threads_keep_their_own_traces():
    both_have_begun = threading.Barrier(2)
    traces = {}

    def search(state, count):
        both_have_begun.wait()
        for _ in range(count):
            state.play(1)

    def run(count):
        traces[count] = pw.trace(search, Heap(5), count)

    threads = [threading.Thread(target=run, args=[count]) for count in (3, 5000)]
    for action in (threading.Thread.start, threading.Thread.join):
        list(map(action, threads))
    assert {count: trace.generated for count, trace in traces.items()} == {3: 3, 5000: 5000}
    assert not hasattr(Heap.play, "__wrapped__")


def test_an_error_keeps_the_search_so_far_and_an_endless_one_is_stopped(monkeypatch):
    def endless(state):
        while True:
            state.play(1)

    monkeypatch.setattr(recording, "MOST_STEPS", 10)
    with pytest.raises(RuntimeError, match="Does the search ever end") as raised:
        pw.trace(endless, Heap(5))
    assert raised.value.trace.generated == 10
    assert not hasattr(Heap.play, "__wrapped__")


def test_the_frontier_is_the_one_that_the_search_really_had():
    real = []

    def search(start):
        frontier, seen = [start], {start}
        while frontier[0].to_move is not None:
            state = frontier.pop(0)
            for move in state.moves():
                after = state.play(move)
                frontier += [] if after in seen else [after]
                seen.add(after)
                real.append(frontier.copy())

    traced = pw.trace(search, START)
    frontier = outline_of(traced).frontier
    for step, states in enumerate(real, start=1):
        nodes = frontier.first_at(step, 99)
        assert [traced._tree.states[node] for node in nodes] == states
        assert frontier.size_at(step) == len(states)
        made = range(traced._tree.count_at(step))
        assert [node for node in made if frontier.holds(node, step)] == sorted(nodes)


def test_the_frontier_has_a_state_by_its_cheapest_path_and_no_lost_end():
    traced = pw.trace(uniform_cost, Town("home"))
    waiting = outline_of(traced, 5).waiting(9)
    assert [(branch.label, branch.detail) for branch in waiting] == [
        ("lake", "0.15"),
        ("goal", "0.3"),
    ]


def test_the_goal_that_was_returned_is_next_in_the_frontier():
    def search(start):
        start.play("A")
        start.play("G")
        return ["G"]

    traced = pw.trace(search, PathCase({"S": {"A": 1, "G": 1}, "A": {"G": 1}}).start())
    assert [branch.label for branch in outline_of(traced).waiting(9)] == ["G", "A"]


def test_a_state_that_is_given_a_cheaper_parent_is_expanded_under_that():
    roads = {"S": {"B": 5, "A": 1}, "A": {"B": 1}, "B": {"G": 1}}
    traced = pw.trace(with_parents, PathCase(roads).start())
    assert traced._result_in_words() == "3 moves, costing 3"


def test_a_value_is_a_bound_also_where_a_seat_moves_twice():
    board = pw.Match(pw.DotsAndBoxesGame(1, 2), moves=["a1-b1", "a1-a2", "b1-c1"])
    assert "├─ ▼ b1-b2 [≤ −1]" in as_lines(outline_of(pw.trace(alpha_beta, board, 3)).root())


def test_only_a_window_of_a_deep_or_wide_tree_is_built():
    def dive(state):
        for _ in range(5000):
            state = state.play(1)

    outline = outline_of(pw.trace(dive, Heap(9999)), 5000)
    lines = as_lines(outline.root())
    assert lines[0] == "⋯ after 4,983 moves"
    assert len(lines) < 35

    outline = outline_of(pw.trace(minimax, Heap(999, most=250), 1))
    assert as_lines(outline.root())[-1] == "└─ ⋯ 150 more"
    outline.choose(Spot(250))
    assert as_lines(outline.root())[1] == "├─ ⋯ 200 more"


def test_the_game_that_draws_a_state_is_found_with_its_options():
    class Variant(pw.DotsAndBoxesGame):
        """It is newer, and starts with the same class of state."""

    assert pw.trace(minimax, Heap(3, most=7), 1)._game == Nim(most=7)
    assert pw.trace(minimax, Board(2, 7), 1)._game == pw.DotsAndBoxesGame(2, 7)
    game = pw.DotsAndBoxesGame(1, 1, coordinates=True)
    assert pw.trace(minimax, pw.Match(game), 1)._game is game


def test_a_state_of_no_game_is_written_out_in_the_still_picture():
    @dataclass(frozen=True)
    class Loose(Six):
        pass

    traced = pw.trace(breadth_first, Loose(START.tiles))
    assert traced._game is None
    assert "breadth_first(state): " in "".join(
        ElementTree.fromstring(tracing.still_picture(traced)).itertext()
    )
    with pytest.raises(ValueError, match="A page needs the Game"):
        traced._as_match()


@pytest.mark.parametrize(
    "arguments", [(alpha_beta, Board(1, 2), 3), (a_star, START, manhattan), (repr, Heap(3))]
)
def test_a_page_gets_the_same_trace(arguments):
    traced = pw.trace(*arguments)
    again = tracing.Trace._from_record(
        json.loads(json.dumps(traced._to_record())), traced._as_match()
    )
    assert tracing.still_picture(again) == tracing.still_picture(traced)
    assert again._result_in_words() == traced._result_in_words()


def test_bad_arguments_are_refused(monkeypatch):
    with pytest.raises(TypeError, match="a function and then a state"):
        pw.trace(Heap(3), minimax)
    with pytest.raises(TypeError, match=r"Pass Match\(game\).state"):
        pw.trace(minimax, Nim(), 1)
    with pytest.raises(TypeError, match="a state and then a number"):
        pw.trace(lambda state: pw.show_value(3, state), Heap(3))
    monkeypatch.setattr(tracing, "MOST_STEPS_IN_A_PAGE", 2)
    with pytest.raises(ValueError, match="at most 2 steps"):
        pw.trace(minimax, Heap(4), 2)._to_record()
