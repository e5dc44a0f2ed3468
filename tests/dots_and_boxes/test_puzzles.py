"""Every puzzle is proven again, and held to its prompt by means that its maker does not use."""

from functools import cache
from itertools import groupby, product
from statistics import mean

import pytest

from puzzles_widgets.dots_and_boxes import Board, solve
from puzzles_widgets.dots_and_boxes.puzzles import FILE, THEMES, Puzzle, puzzles
from puzzles_widgets.export.runtime import installed_files

solved = cache(solve)


def of_theme(name):
    found = [puzzle for puzzle in puzzles() if puzzle.theme == THEMES[name]]
    assert len(found) == 12
    return found


def boards(name):
    return [puzzle.board for puzzle in of_theme(name)]


def best(board):
    return set(solved(board).best)


def sides(board, line):
    return [board.sides_drawn(*box) for box in board.boxes_beside(line)]


def captures(board):
    return [line for line in board.moves() if 3 in sides(board, line)]


def safe(board):
    return {line for line in board.moves() if max(sides(board, line)) < 2}


def grab(board):
    """The board once every box on offer is taken."""
    while lines := captures(board):
        board = board.play(lines[0])
    return board


def gift(board, line):
    return sum(grab(board.play(line)).scores) - sum(board.scores)


def cheapest(board):
    gifts = {line: gift(board, line) for line in board.moves()}
    return {line for line in gifts if gifts[line] == min(gifts.values())}


def long_chains(board):
    """How many runs of three or more boxes have two sides each."""
    runs = []
    for line in board.moves():
        run = {box for box in board.boxes_beside(line) if board.sides_drawn(*box) == 2}
        runs = [r for r in runs if not r & run] + [run.union(*(r for r in runs if r & run))]
    return sum(len(run) >= 3 for run in runs)


def test_the_best_lines_win_and_no_others_do():
    for puzzle in puzzles():
        board = puzzle.board
        lead = board.scores[0] - board.scores[1]
        winning = {line for line, value in solved(board).move_values.items() if lead + value > 0}
        assert board.to_move == 0
        assert winning == best(board), puzzle.key
        assert 3 * len(winning) <= len(board.moves()), puzzle.key


def test_the_small_ones_agree_with_plain_minimax(minimax):
    small = [puzzle for puzzle in puzzles() if len(puzzle.board.moves()) <= 13]
    assert len(small) >= 30
    for puzzle in small:
        assert solved(puzzle.board).move_values == minimax(puzzle.board), puzzle.key


def test_perfect_play_reaches_the_promised_score():
    for puzzle in puzzles():
        board = puzzle.board
        promised = board.scores[0] - board.scores[1] + solved(board).value
        while board.moves():
            board = board.play(solved(board).best[0])
        assert board.scores[0] - board.scores[1] == promised, puzzle.key


def test_any_box_may_be_taken():
    for board in boards("take"):
        assert best(board) == set(captures(board))


def test_any_safe_line_will_do():
    for board in boards("safe"):
        assert not captures(board)
        assert best(board) == safe(board)


def test_any_smallest_gift_will_do():
    for board in boards("least"):
        assert not captures(board)
        assert not safe(board)
        assert best(board) == cheapest(board)


@pytest.mark.parametrize(("theme", "price"), [("double-cross", 2), ("loop", 4)])
def test_the_last_boxes_must_be_handed_back(theme, price):
    for puzzle in of_theme(theme):
        board = puzzle.board
        if puzzle.goal == "win":
            assert best(board) == set(captures(board))
            while taking := [line for line in captures(board) if line in best(board)]:
                board = board.play(taking[0])
        (line,) = best(board)
        assert gift(board, line) == price
        after = grab(board.play(line))
        assert after.to_move == 1
        assert all(gift(after, opening) >= 3 for opening in after.moves())
        greedy = grab(board)
        assert greedy.scores[0] - greedy.scores[1] + solved(greedy).value <= 0


def test_taking_is_right_as_often_as_leaving():
    takes = 0
    for board in boards("take-or-leave"):
        on_offer = sum(grab(board).scores) - sum(board.scores)
        assert on_offer in (2, 4)
        assert {gift(board, line) for line in best(board)} == {on_offer}
        takes += best(board) == set(captures(board))
    assert takes == 6


def test_a_handout_is_any_pair_that_cannot_be_handed_back():
    for board in boards("handout"):
        pairs = {line for line in board.moves() if gift(board, line) == 2}
        assert pairs == cheapest(board)
        assert best(board) == {line for line in pairs if len(captures(board.play(line))) == 2}


def test_a_loop_is_the_one_to_open_as_often_as_a_chain():
    loops = 0
    for board in boards("opening"):
        assert not captures(board)
        assert all(gift(board, line) >= 3 for line in board.moves())
        looped = {box for chain in board.chains() if chain.is_loop for box in chain.boxes}
        in_loops = {line for line in board.moves() if board.boxes_beside(line)[0] in looped}
        assert in_loops
        if best(board) & in_loops:
            assert best(board) <= in_loops
            assert cheapest(board) - best(board)
            loops += 1
    assert loops == 6


def test_any_safe_line_that_evens_the_long_chains_will_do():
    for board in boards("count"):
        assert not captures(board)
        even = {line for line in safe(board) if long_chains(board.play(line)) % 2 == 0}
        assert best(board) == even
        assert 2 * len(even) <= len(safe(board))
        # The long chain rule, for a game under way: it is an even number that the mover wants.
        boxes_left = board.rows * board.cols - sum(board.scores)
        assert (len(board.moves()) - boxes_left) % 2 == 1


def test_a_sacrifice_is_needed_though_lines_are_safe():
    for board in boards("sacrifice"):
        assert not captures(board)
        assert safe(board)
        assert all(gift(board, line) for line in best(board))


def test_they_come_in_rising_order():
    themes = [(theme, list(group)) for theme, group in groupby(puzzles(), lambda p: p.theme)]
    assert [theme for theme, _ in themes] == list(THEMES.values())
    for _, group in themes:
        assert group == sorted(group, key=lambda p: (p.goal == "win", len(p.board.moves())))
    sizes = [mean(len(puzzle.board.moves()) for puzzle in group) for _, group in themes]
    assert sizes == sorted(sizes)
    assert {puzzle.goal for puzzle in puzzles()} == {"move", "win"}
    assert max(max(puzzle.board.rows, puzzle.board.cols) for puzzle in puzzles()) <= 5


def images(board):
    """The midpoints of the open lines, in each of the eight ways to turn or mirror a board."""
    points = [
        (2 * row + (way == "v") - board.rows, 2 * col + (way == "h") - board.cols)
        for way, row, col in board.moves()
    ]
    for down, across, order in product([1, -1], repeat=3):
        yield frozenset((y * down, x * across)[::order] for y, x in points)


def test_no_two_are_alike():
    assert len({frozenset(images(puzzle.board)) for puzzle in puzzles()}) == 120
    assert len({puzzle.key for puzzle in puzzles()}) == 120


def test_a_key_depends_on_the_position_alone_and_never_changes():
    one = Puzzle(Board.from_moves("a1-b1 b2-b3", 2, 2), "move", THEMES["take"])
    other = Puzzle(Board.from_moves("b2-b3 a1-b1", 2, 2), "win", THEMES["safe"])
    assert one.key == other.key == "b0cb298e"


def test_exported_pages_have_the_puzzles():
    assert installed_files()["puzzles_widgets/dots_and_boxes/puzzles.jsonl"] == FILE.read_bytes()
