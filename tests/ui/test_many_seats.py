"""Three and four at one screen."""

import ipywidgets
import pytest

import puzzles_widgets as pw
from tests.engine.toy_games import FourSeats
from tests.ui.test_seats import chips, saved

PERSON = "Another person"


def labels(driver):
    return [c.description for c in driver._controls((ipywidgets.Dropdown, ipywidgets.Text))]


def start(driver, answers):
    driver.press("New Game")
    for label, answer in answers.items():
        driver.fill(label, answer)
    driver.press("New Game")


def test_a_game_for_two_offers_no_more_seats(drive):
    driver = drive(pw.DotsAndBoxes(opponent=pw.HUMAN))
    driver.press("New Game")
    assert labels(driver) == ["Opponent", "Your name", "Their name", "Who starts", "Start from"]
    with pytest.raises(ValueError, match="a list of 2,"):
        driver.widget.new_game(players=[pw.HUMAN] * 3)


def test_a_seat_is_offered_once_the_one_before_it_is_taken(drive):
    driver = drive(pw.Memory())
    seats = ["Opponent", "Second opponent", "Third opponent"]
    driver.press("New Game")
    for count, seat in enumerate(seats, start=1):
        assert [label for label in labels(driver) if label in seats] == seats[:count]
        driver.fill(seat, "easy")
    driver.fill("Who starts", "Third opponent")
    driver.fill("Second opponent", "Nobody")
    driver.press("New Game")
    assert driver.match.names == ("You", "easy")


def test_any_mix_is_seated_and_kept(drive):
    driver = drive(pw.Memory(2))
    table = {"Opponent": "hard", "Second opponent": PERSON, "Third opponent": "easy"}
    names = {"Your name": "Ann", "Second opponent’s name": "Bo"}
    start(driver, table | names | {"Who starts": "Second opponent"})
    expected = [
        ("Bo", "X", ""),
        ("Computer △", "△", "easy"),
        ("Ann", "O", ""),
        ("Computer □", "□", "hard"),
    ]
    assert chips(driver) == expected
    assert driver.status.startswith("Bo’s turn")

    for each in driver, drive(pw.Memory(match=saved(driver))):
        assert chips(each) == expected
        while not each.match.is_over:
            each.click(each.match.state.moves()[len(each.match.moves) // 4 % 2 - 1])
            each.settle()
        each.press("Play Again")
        assert (chips(each), each.match.moves) == (expected, ())
        start(each, {})
        assert chips(each) == expected


def test_a_game_with_four_fixed_seats_fills_them_all(drive):
    driver = drive(pw.GameWidget(FourSeats()))
    start(driver, {"Opponent": "random", "Third opponent": PERSON})
    assert driver.match.names == ("Player 1", "random", "alpha-beta", "Player 2")
    driver.press("New Game")
    assert not any("Nobody" in each.options for each in driver._controls(ipywidgets.Dropdown))


def test_memory_takes_its_players_in_order_of_play(drive):
    widget = drive(pw.Memory(players=["easy", pw.HUMAN, pw.HUMAN], names=["Ann", "Bo"])).widget
    assert widget.match.names == ("easy", "Ann", "Bo")
    widget.new_game(**widget.settings)
    assert widget.match.names == ("easy", "Ann", "Bo")
    widget.new_game(players=[pw.HUMAN, pw.HUMAN], opponent_starts=True)
    assert widget.match.names == ("Bo", "Ann")
    widget.new_game(opponent=None)
    assert widget.match.names == ("Ann",)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"players": [pw.HUMAN] * 5}, "a list of 1 to 4"),
        ({"players": 3}, "a list of 1 to 4"),
        ({"players": [pw.HUMAN, "easy", "silly"]}, "not 'silly'"),
        ({"players": [pw.HUMAN] * 2, "opponent": "easy"}, "not both"),
        ({"players": [pw.HUMAN] * 3, "opponent_starts": 3}, "opponent's number, not 3"),
    ],
)
def test_a_bad_table_is_refused(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        pw.Memory(**arguments)


def test_every_level_takes_more_pairs_than_the_one_below_at_a_table_of_four():
    levels = list(pw.MemoryGame().bots())
    order = [*levels]
    pairs = dict.fromkeys(levels, 0)
    for seed in range(60):
        order.append(order.pop(0))
        scores = pw.run_match(pw.MemoryGame(12, 4), order, seed).scores
        pairs = {level: pairs[level] + scores[order.index(level)] for level in levels}
    assert sorted(levels, key=pairs.get) == levels
