import io

import pytest
from PIL import Image

import puzzles_widgets as pw
from puzzles_widgets.memory import BUILT_IN_DECKS, Deck, expected_turns
from tests.deck_editor.table_page import TablePage, message_in

WORDS = {"dog": "Hund", "cat": "Katze", "bird": "Vogel"}


def flip(driver, *faces):
    return [driver.click(driver.match.state.faces.index(face)) for face in faces]


def png(colour):
    data = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(data, "PNG")
    return data.getvalue()


def test_the_default_game_is_sixteen_cards_face_down_in_four_rows(drive):
    driver = drive(pw.Memory())
    assert len(driver.scene.targets) == 16
    assert len({target.area.y for target in driver.scene.targets}) == 4
    assert driver.scene.turned == ()
    assert "Undo" not in driver.buttons
    with pytest.raises(RuntimeError, match="free peek"):
        driver.widget.undo()


def test_a_miss_stays_up_for_its_time_and_refuses_a_third_card(drive):
    driver = drive(pw.Memory(deck=WORDS, flip_back=2))
    assert flip(driver, "dog", "dog", "cat", "bird") == [True, False, True, False]
    assert driver.status == "Turns: 1"
    assert driver.announcement.endswith("cat. No match.")
    driver.advance(1.9)
    assert len(driver.scene.turned) == 2
    driver.advance(0.2)
    assert driver.scene.turned == ()


def test_a_new_game_is_not_touched_by_the_old_games_miss(drive):
    driver = drive(pw.Memory(deck=WORDS))
    flip(driver, "dog", "cat")
    driver.widget.new_game()
    flip(driver, "bird")
    driver.advance(5)
    assert (len(driver.scene.turned), driver.status) == (1, "Turns: 0")


def test_a_slow_readers_click_flips_nothing(drive):
    driver = drive(pw.Memory(deck=WORDS, flip_back="click"))
    flip(driver, "dog", "cat")
    driver.advance(3600)
    assert len(driver.scene.turned) == 2
    flip(driver, "bird")
    assert (driver.scene.turned, len(driver.match.moves)) == ((), 2)


def test_the_end_gives_par_and_offers_the_missed_pairs(drive):
    driver = drive(pw.Memory(deck=WORDS))
    for turn in [("dog", "cat"), ("Hund", "bird"), *WORDS.items()]:
        flip(driver, *turn)
        driver.settle()
    assert driver.status == "All pairs found in 5 turns"
    assert f"{float(expected_turns(3)):.1f}" in driver.scene.caption
    assert ["Hund" in note.text for note in driver.scene.notes] == [True]
    driver.press("Replay Missed Pairs")
    assert driver.match.game.faces == (("dog", "Hund"),)
    driver.press("New Game")
    driver.press("New Game")
    assert driver.match.game.pairs == 3


def test_a_bots_flips_come_one_at_a_time(drive):
    driver = drive(pw.Memory(opponent="expert", opponent_starts=True, seed=1))
    counts = []
    for _ in range(3):
        driver.advance(0.6)
        counts.append(len(driver.scene.turned))
    assert counts == [0, 1, 2]


def test_a_big_deck_gives_a_fresh_sample_each_game(drive):
    driver = drive(pw.Memory(deck={n: n + 100 for n in range(50)}, seed=1))
    first = driver.match.game.faces
    driver.widget.new_game()
    assert len(first) == 8
    assert set(first) != set(driver.match.game.faces)


@pytest.mark.parametrize("name", BUILT_IN_DECKS[1:])
def test_the_dialog_offers_the_built_in_decks(drive, name):
    driver = drive(pw.Memory())
    driver.press("New Game")
    driver.fill("Deck", name)
    driver.fill("Pairs", 3)
    driver.fill("Opponent", "Another person")
    driver.press("New Game")
    assert set(driver.match.game.faces) <= set(Deck.built_in(name).pairs)
    assert driver.match.names == ("Player 1", "Player 2")


def test_a_pasted_path_is_never_opened(drive, tmp_path):
    (tmp_path / "secret.csv").write_text("hidden,word\nmore,words\n")
    driver = drive(pw.Memory())
    driver.press("New Game")
    driver.fill("Deck", "Paste a list…")
    driver.fill("List", str(tmp_path / "secret.csv"))
    assert "hidden" not in str(TablePage(driver.widget).texts)


def test_a_bad_upload_shows_in_place_while_the_game_goes_on(drive):
    driver = drive(pw.Memory(deck=WORDS))
    flip(driver, "dog")
    driver.press("New Game")
    driver.fill("Deck", "Upload a list or photos…")
    driver.upload("Choose Files", {"words.pdf": b"%PDF-1.4"})
    assert "words.pdf is a PDF" in message_in(driver)
    driver.press("New Game")
    assert "deck" in driver.notice
    assert len(driver.match.moves) == 1


def test_uploaded_photos_can_match_their_names(drive):
    driver = drive(pw.Memory())
    driver.press("New Game")
    driver.fill("Deck", "Upload a list or photos…")
    driver.upload("Choose Files", {"red.png": png("red"), "blue.png": png("blue")})
    driver.fill("Match each photo with its name", True)
    driver.press("New Game")
    assert {back for _, back in driver.match.game.faces} == {"red", "blue"}


def test_an_opened_game_deals_its_own_cards_again(drive):
    saved = drive(pw.Memory(deck=WORDS, opponent="hard")).match
    driver = drive(pw.Memory(match=pw.Match.from_json(saved.to_json())))
    assert driver.match == saved
    driver.widget.new_game()
    assert set(driver.match.game.faces) == set(WORDS.items())
    assert driver.match.names == ("You", "hard")


def test_whole_deck_leads_back_from_the_missed_pairs(drive):
    driver = drive(pw.Memory())
    driver.widget.resume(pw.run_match(pw.MemoryGame(6), [pw.random_bot], seed=1), [pw.HUMAN])
    assert "Whole Deck" not in driver.buttons
    driver.widget.new_game(only=driver.widget.summary.missed[:2])
    driver.press("Whole Deck")
    assert driver.match.game == pw.MemoryGame(6)
    assert "Whole Deck" not in driver.buttons


def test_a_resumed_game_of_photos_finds_its_deck(drive, tmp_path):
    for name in "abc":
        Image.effect_noise((20, 20), 50).save(tmp_path / f"{name}.png")
    widget = drive(pw.Memory(2, deck=tmp_path)).widget
    deck = widget.settings["deck"]
    widget.resume(pw.Match.from_json(widget.match.to_json()))
    assert widget.settings["deck"] is deck


def test_a_truncated_photo_gets_a_sentence_and_no_traceback(drive, tmp_path):
    for name in "ab":
        Image.effect_noise((200, 200), 50).save(tmp_path / f"{name}.jpg")
    driver = drive(pw.Memory(deck=tmp_path))
    faces = driver.match.state.faces
    for position in sorted(range(4), key=lambda position: faces[position].name):
        driver.click(position)
    (tmp_path / "a.jpg").write_bytes((tmp_path / "a.jpg").read_bytes()[:2000])
    driver.press("Play Again")
    assert driver.notice.startswith("a.jpg is damaged")
    assert "\n" not in driver.notice
