"""An exported course in Chromium: what counts, and what the browser keeps of it."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import puzzles_widgets as pw
from tests.browser.board import card, line
from tests.browser.courses import install_course, on_moodle
from tests.browser.exports import export, hosting
from tests.browser.test_exported_page import board_in, in_pairs, saved_match, turn_up

KEPT = Path(__file__).with_name("kept")
# A tab that sleeps does not hear that another has taken its game.
ASLEEP = "addEventListener('storage', (event) => event.stopImmediatePropagation())"


@pytest.fixture
def page(returning_page):
    return returning_page


@pytest.fixture
def deck(tmp_path):
    (path := tmp_path / "Tiere.csv").write_text("dog,Hund\ncat,Katze\n")
    return f"--deck={path}"


def kept_match(page):
    """Pupil 7's game, from the browser's storage, as Save would void it."""
    entries = page.evaluate("({ ...localStorage })")
    [kept] = [json.loads(text) for key, text in entries.items() if key.endswith(":7:memory")]
    record = json.loads(kept["start"])
    record["moves"] += kept["moves"]
    return pw.Match.from_json(json.dumps(record))


def play(board, misses=0):
    order = in_pairs(kept_match(board.page))
    for turns in range(misses):
        board.click(*card(order[0], 2, 1.2))
        board.click(*card(order[2], 2, 1.2))
        expect(board.status).to_contain_text(f"Turns: {turns + 1}")
        board.expect_colour(*card(order[0], 2, 1.2), "card-back")
    turn_up(board, *order)


def play_again(board):
    board.button("Play Again").click()
    expect(board.button("Play Again")).to_be_hidden()


def test_a_course_gets_completion_the_best_score_and_the_time(page, tmp_path, deck):
    install_course(tmp_path, "--game=memory", deck, "--flip-back=0.1")

    def result():
        return page.evaluate("[API.cmi.core.lesson_status, API.cmi.core.score.raw]")

    with hosting(tmp_path) as (url, _):
        page.goto(f"{url}/scorm-again.html")
        board = board_in(frame := page.frames[1], 2.66)
        assert result() == ["incomplete", ""]

        board.button("New Game").click()
        board.dialog.get_by_role("spinbutton", name="Pairs").fill("1")
        board.dialog.get_by_role("button", name="New Game").click()
        expect(frame.get_by_text("not the game that was set")).to_be_visible()
        turn_up(board, 0, 1)
        assert result() == ["incomplete", ""]

        frame.get_by_role("button", name="Start a game that counts").click()
        board = board_in(frame, 2.66)
        play(board, misses=2)  # par is 8/3 turns
        expect(frame.locator("#course")).to_have_text("You scored 67%. Your result was sent.")
        play_again(board)
        expect(frame.locator("#course")).not_to_contain_text("You scored")
        play(board, misses=3)
        expect(frame.locator("#course")).to_have_text("You scored 53%. Your best score is 67%.")
        assert result() == ["completed", "67"]

        page.evaluate("document.querySelector('iframe').src = 'about:blank'")
        page.wait_for_function("calls.at(-1)[0] === 'LMSFinish'")
        assert {answer for _, answer in page.evaluate("calls")} == {"true"}
        time = page.evaluate("API.renderCMIToJSONObject().cmi.core.session_time")
        assert re.fullmatch(r"00:\d\d:\d\d", time)
        assert time != "00:00:00"


def test_a_peek_voids_a_game_in_every_tab_and_its_deal_does_not_come_back(page, tmp_path, deck):
    install_course(tmp_path, "--game=memory", deck, "--seed=1", "--pass-mark=70")
    with hosting(tmp_path) as (url, _):
        page.goto(launch := f"{url}/moodle.html?mastery=70")
        first = board_in(frame := page.frames[1], 2.66)
        assert kept_match(page).seed == 1
        first.button("Save").click()
        expect(first.dialog).to_contain_text("this game will not count")
        page.keyboard.press("Escape")
        expect(first.dialog).to_have_count(0)
        expect(frame.locator("#uncounted")).to_be_hidden()

        tab = page.context.new_page()
        tab.add_init_script(ASLEEP)
        tab.goto(launch)
        second = board_in(tab.frames[1], 2.66)
        expect(frame.get_by_text("open in another tab")).to_be_visible()
        expect(first.pad).to_be_hidden()
        second.button("Save").click()
        with tab.expect_download():
            second.dialog.get_by_role("button", name="Save").click()
        turn_up(second, 0)

        frame.get_by_role("button", name="Play it here").click()
        first = board_in(frame, 2.66)
        expect(frame.get_by_text("as it was saved before its end")).to_be_visible()
        second.click(*card(1, 2, 1.2))
        expect(tab.frames[1].get_by_text("open in another tab")).to_be_visible()
        tab.close()
        match = kept_match(page)
        assert (match.seed, match.moves) == (1, (0,))
        assert in_pairs(match) == [1, 3, 0, 2]
        turn_up(first, 2, 1, 3)
        expect(first.status).to_contain_text("All pairs found in 2 turns")
        assert on_moodle(page) == ("incomplete", "")

        first.button("Exit").click()
        frame.get_by_role("link", name="Start again").click()
        first = board_in(frame, 2.66)
        assert kept_match(page).seed != 1
        page.evaluate("isDown = true")
        play(first)
        expect(frame.locator("#course")).to_contain_text("so this browser keeps it")
        page.evaluate("document.querySelector('iframe').style.height = '400px'")
        expect(frame.locator("#course")).to_be_in_viewport(ratio=1)
        page.goto(launch)
        expect(page.frames[1].locator("#course")).to_contain_text("Your result was sent.")
        assert on_moodle(page) == ("passed", "100")


def test_the_deal_that_was_set_is_not_shown_outside_the_course(page, tmp_path, deck):
    install_course(tmp_path, "--game=memory", deck, "--seed=1")
    page.goto((tmp_path / "index.html").as_uri())
    assert saved_match(board_in(page, 2.66)).seed != 1
    expect(page.locator("#course")).to_contain_text("Your result will not be sent.")


@pytest.mark.parametrize(("version", "status"), [(1, "incomplete"), (2, "completed")])
def test_games_that_were_kept_in_each_version_open_whole(page, tmp_path, deck, version, status):
    """Version 1 does not say how its game was played, so that cannot count."""
    flags = "--seed=1", deck, "--rows=1", "--cols=2", "--opponent=human"
    export(tmp_path / "game.html", *flags)
    install_course(tmp_path, *flags)
    kept = json.loads((KEPT / f"version-{version}.json").read_text("utf-8"))
    with hosting(tmp_path) as (url, _):
        page.goto(f"{url}/moodle.js")
        page.evaluate("(kept) => Object.assign(localStorage, kept)", kept)

        page.goto(f"{url}/game.html")
        page.locator("#continue a", has_text="Tiere").click()
        assert saved_match(board_in(page, 2.66)).moves == (1, 3, 0)
        page.go_back()
        page.locator("#continue a", has_text="1 × 2").click()
        board_in(page, 2.9).expect_colour(*line("h", 0, 0), "first")

        page.goto(f"{url}/moodle.html")
        frame = page.frames[1]
        frame.locator("#continue a").click()
        board = board_in(frame, 2.66)
        turn_up(board, 2)
        expect(board.button("Play Again")).to_be_visible()
        assert on_moodle(page)[0] == status
        assert frame.get_by_text("it was not dealt here").is_visible() == (version == 1)
