from puzzles_widgets.decks.reading import Options, Row
from puzzles_widgets.decks.tables.grid import find_grid


def test_a_reader_may_pass_on_a_row_with_no_cells():
    rows = [Row(1, {1: "a", 2: "b"}), Row(2, {}), Row(3, {1: "c", 2: "d"})]
    reading = find_grid(rows, Options(header=False), "line").read()
    assert len(reading.pairs) == 2
