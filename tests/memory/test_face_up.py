"""Memory with every card showing."""

from random import Random

import pytest

import puzzles_widgets as pw
from puzzles_widgets.drawing import Text
from puzzles_widgets.engine.viewers import Viewer
from puzzles_widgets.hosting.games.memory import MEMORY
from puzzles_widgets.memory import Deck, summarise
from puzzles_widgets.testing import check_game
from tests.memory.pupils import PUPILS, error

FACE_UP = "Face up: match the whole deck, in rounds"


def words(count):
    return [(f"front {number}", f"back {number}") for number in range(count)]


def dealt(deck, pairs=None, seats=1):
    return pw.Match(pw.MemoryGame(pairs or len(deck), seats, faces=deck, face_up=True), seed=1)


def view_of(match):
    return match.state.view(match.state.to_move or 0)


def pick(match, *faces):
    for face in faces:
        view = view_of(match)
        match = match.play(next(card for card in view.moves() if view.face(card) == face))
    return match


def next_try(match, *, is_right=True):
    view = view_of(match)
    first = view.moves()[0]
    backs = [card for card in view.moves() if view.sides[card] < 0]
    return first, next(card for card in backs if (card in view.partners(first)) == is_right)


def tried(match, *, is_right=True):
    first, second = next_try(match, is_right=is_right)
    return match.play(first).play(second)


def finished(match):
    while not match.is_over:
        match = tried(match)
    return match


def marks(match):
    return {each.pair: each.is_right for each in MEMORY.first_tries(match)}


def test_every_word_but_the_very_last_is_tested_once():
    match = finished(dealt(words(30), 12))
    tries = list(MEMORY.first_tries(match))
    assert len(tries) == len(marks(match)) == 29
    assert (view_of(match).round, view_of(match).done, match.scores) == (3, 30, (100,))
    assert (MEMORY.percentage(match), MEMORY.turns_and_par(match)) == (100, None)


def test_a_wrong_pair_counts_against_both_words_and_they_come_back_until_they_are_right():
    deck = words(5)
    match = pick(dealt(deck), "front 0", "back 1")
    assert marks(match) == {deck[0]: False, deck[1]: False}
    view = view_of(match)
    assert [view.face(card) for card in view.corrected] == ["front 0", "back 0"]
    match = pick(match, *deck[2], *deck[3], *deck[4], *deck[1])
    assert set(match.state.runs[0].left) == {deck[0], deck[1]}
    match = tried(tried(match, is_right=False))
    assert (view_of(match).round, view_of(match).done) == (3, 3)
    match = finished(match)
    summary = summarise(match)
    assert (summary.score, summary.par, summary.missed) == (60, None, (deck[0], deck[1]))
    assert list(MEMORY.misses(match)) == [(0, deck[0]), (0, deck[1])]


def test_a_slip_costs_nothing():
    match = pick(dealt(words(3)), "front 0", "front 0", "back 1", "back 2", "front 2")
    assert marks(match) == {("front 2", "back 2"): True}


def test_either_copy_of_an_answer_is_right_and_neither_is_blamed():
    sums = [("2x3", "6"), ("1x6", "6"), ("2x4", "8"), ("3x3", "9")]
    match = dealt(sums)
    view = view_of(match)
    sixes = [card for card in view.moves() if view.face(card) == "6"]
    assert len(sixes) == 2
    for six in sixes:
        assert marks(pick(match, "2x3").play(six)) == {sums[0]: True}
        assert marks(pick(match.play(six), "2x4")) == {sums[2]: False}
    assert len(marks(pick(match, "2x4", "8", "3x3", "9", "2x3", "6"))) == 2


@pytest.mark.parametrize(
    "deck",
    [
        [("big", "grand"), ("tall", "grand"), ("big", "gros"), ("a", "b"), ("b", "c"), ("x", "x")],
        [(front, back) for front in "ab" for back in "cd"] + words(2),
        [(f"noun {number}", ("der", "die", "das")[number % 3]) for number in range(9)],
        [(f"noun {number}", "der") for number in range(5)],
    ],
)
@pytest.mark.parametrize("pairs", [1, 2, 5])
def test_any_deck_is_finished_and_no_right_answer_is_refused(deck, pairs):
    for seed in range(5):
        rng = Random(seed)
        match = pw.Match(pw.MemoryGame(pairs, faces=deck, face_up=True), seed=seed)
        while not match.is_over:
            view = view_of(match)
            card = rng.choice(view.moves())
            if view.up not in (None, card) and (view.face(view.up), view.face(card)) in deck:
                assert card in view.partners(view.up)
                assert view.is_try(card)
            match = match.play(card)
        assert view_of(match).done == len(deck)
        assert len(marks(match)) == view_of(match).tested


def test_rivals_have_one_deal_and_tables_of_their_own():
    match = dealt(words(6), 3, seats=2)
    assert match.state.runs[0] == match.state.runs[1]
    match = tried(match)
    assert (match.state.to_move, view_of(match).flips) == (1, ())
    match = finished(tried(match, is_right=False))
    assert match.scores[0] == 100 > match.scores[1]
    assert [seat for seat, _ in MEMORY.misses(match)] == [1, 1]


def test_a_rivals_pick_is_not_told():
    match, ply = dealt(words(3), seats=2)._play_for_viewers(0)
    assert ply.words(Viewer([1]), match.game, match.players) == "Player 1 makes a move."


@pytest.mark.parametrize("seats", [1, 2])
def test_it_passes_the_checks_of_any_game(seats):
    check_game(pw.MemoryGame(2, seats, faces=words(3), face_up=True, numbers=True), games=1)


@pytest.mark.parametrize("pupil", PUPILS)
@pytest.mark.parametrize("known", [0, 25, 45, 50])
def test_the_score_follows_the_share_of_words_known(pupil, known):
    # Blind guesses spoil known words, which can cost more. See benchmarks/face_up.py.
    most = 10 if PUPILS[pupil].eliminates else 12
    assert abs(error(PUPILS[pupil], words=50, known=known, pairs=12, games=20)) <= most


def test_a_deck_is_played_whole_or_refused(drive):
    assert len(drive(pw.Memory(deck=words(1000), face_up=True)).match.game.faces) == 1000
    with pytest.raises(ValueError, match=r"up to 1,000 pairs\. This one has 1,001"):
        pw.Memory(deck=words(1001), face_up=True)


def test_from_the_dialog_to_the_summary_and_the_missed_pairs(drive):
    driver = drive(pw.Memory(deck=Deck(words(14)), seed=1))
    driver.press("New Game")
    driver.fill(FACE_UP, True)
    driver.press("New Game")
    assert (driver.match.game.pairs, driver.status) == (12, "Round 1 · Done: 0 of 14")
    assert "Undo" not in driver.buttons
    while not driver.match.is_over:
        for card in next_try(driver.match, is_right=bool(driver.match.moves)):
            driver.click(card)
        if len(driver.match.moves) == 2:
            assert "goes with" in driver.announcement
        driver.settle()
    # The very last word is left out only if it had not been tried.
    results = ["12 of 14 (86%)", "11 of 13 (85%)"]
    assert driver.status.removeprefix("Right at the first try: ") in results
    assert len(driver.scene.notes) == 2
    driver.press("Replay Missed Pairs")
    assert not MEMORY.is_full_game(driver.match)
    driver.widget.resume(pw.Match.from_json(driver.match.to_json()))
    driver.press("Whole Deck")
    assert (len(driver.match.game.faces), driver.match.game.pairs) == (14, 12)
    assert MEMORY.is_full_game(driver.match)


def test_a_level_plays_on_its_own_table(drive):
    driver = drive(pw.Memory(deck=words(5), face_up=True, opponent="expert"))
    while not driver.match.is_over:
        for card in next_try(driver.match):
            driver.click(card)
        driver.settle()
    assert driver.match.scores == (100, 100)


@pytest.mark.parametrize("face_up", [False, True])
def test_numbers_show_on_every_card_and_survive_a_save(drive, face_up):
    driver = drive(pw.Memory(3, face_up=face_up, numbers=True))
    driver.click(0)
    again = drive(pw.Memory(match=pw.Match.from_json(driver.match.to_json())))
    assert [shape.text for shape in again.scene.shapes if isinstance(shape, Text)] == [*"123456"]


def test_a_plain_games_file_has_no_word_of_either_option(drive):
    saved = drive(pw.Memory(face_up=False, numbers=False)).match.to_json()
    assert '"version": 2' in saved
    assert "face_up" not in saved
    assert "numbers" not in saved


def test_continue_gives_the_progress_and_the_score():
    _, standing = MEMORY.summary(tried(dealt(words(4))), "Words")
    assert standing == "Round 1 · Done: 1 of 4 · Score: 25"


def test_the_backs_of_a_short_round_have_a_row_of_their_own():
    match = pw.Match(pw.MemoryGame(4, faces=words(5), face_up=True, columns=4), seed=1)
    for _ in range(4):
        match = tried(match)
    tops = [target.area.y for target in match.game.draw(view_of(match), match.players).targets]
    assert tops[0] == tops[1] < tops[2] == tops[3]
