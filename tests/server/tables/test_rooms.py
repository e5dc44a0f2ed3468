"""Two devices and one match, with real widgets and no sockets."""

import json
from random import Random

import pytest
from ipywidgets import Button

from puzzles_widgets import Match
from puzzles_widgets.server.lobby import IDLE_TABLE_SECONDS
from puzzles_widgets.server.messages import UndoAnswer
from puzzles_widgets.server.sessions import AWAY_AFTER
from puzzles_widgets.server.tables.rooms import (
    IDLE_ROOM_SECONDS,
    TooManyGuesses,
    UnknownRoom,
    code_in,
)
from puzzles_widgets.ui.room import FRIEND
from tests.server.lesson import DOTS, MEMORY, School, play


def pair(lesson, query=DOTS):
    ann = lesson.open("ann", f"{query}&opponent=friend")
    return ann, lesson.open("bo", f"room={ann.room['code']}")


def again(lesson, page, **options):
    return lesson.open(page.device, f"room={page.room['code']}", **options)


@pytest.mark.parametrize("query", [DOTS, MEMORY, "game=last-stone"])
def test_each_device_moves_for_its_own_seat_to_the_end(lesson, query):
    ann, bo = pair(lesson, query)
    assert ann.status.startswith("Your turn")
    assert bo.status.startswith("Friend’s turn")
    assert not bo.move()
    play(ann, bo)
    assert ann.match.is_over
    assert ann.match.moves == bo.match.moves
    assert ann.table.live is bo.widget._live


def test_the_game_waits_for_every_seat_and_later_arrivals_watch(lesson):
    ann = lesson.open("ann", "game=lots&opponent=friend")
    bo = lesson.open("bo", code := f"room={ann.room['code']}")
    assert ann.room["is_waiting"]
    cy = lesson.open("cy", code)
    di = lesson.open("di", code)
    assert not ann.room["is_waiting"]
    assert (di.room["words"], di.status) == ("You are watching.", "Player 1’s turn")
    play(ann, bo, cy, di)
    assert di.match.is_over
    assert "Play Again" in cy.buttons
    assert "Play Again" not in di.buttons


def test_a_device_sees_only_its_own_secret_and_a_spectator_none(lesson):
    ann = lesson.open("ann", "game=lots&opponent=friend")
    pages = [ann, *(lesson.open(name, f"room={ann.room['code']}") for name in ("bo", "cy", "di"))]
    ann.click(2)
    captions = [page.scene.caption for page in pages]
    assert captions == ["2 ? ?", "? ? ?", "? ? ?", "The players keep this board secret."]
    assert all("2" not in page.announcement for page in pages[1:3])
    assert not any(
        b"2 ? ?" in frame for page in pages[1:] if page.received for frame in page.frames
    )


def test_nobody_moves_before_the_friend_arrives(lesson):
    ann = lesson.open("ann", f"{MEMORY}&opponent=friend")
    assert not ann.move()
    assert ann.match.moves == ()


def test_the_dialog_invites_a_friend_to_the_game_that_it_describes(lesson):
    ann = lesson.open("ann", "game=dots-and-boxes")
    ann.press("New Game")
    ann.fill("Rows", 2)
    ann.fill("Opponent", "A friend on another device")
    ann.fill("Who starts", "Opponent")
    ann.press("New Game")
    code = ann.received["GoTo"]["room"]
    assert [room.code for room in lesson.lobby.rooms] == [code]
    assert lesson.open("ann", f"room={code}").room["is_waiting"]
    bo = lesson.open("bo", f"room={code}")
    assert (bo.match.game.rows, bo.status) == (2, "Your turn")


def test_there_is_no_help_and_no_way_to_end_the_friends_game(lesson):
    ann, bo = pair(lesson, "game=dots-and-boxes")
    play(ann, bo, moves=2)
    assert set(ann.buttons) == {"New Game", "Save", "Exit", "How to Play", "About", "Undo"}
    ann.do(setattr, ann.widget, "analysis", True)
    ann.do(ann.widget.hint)
    ann.settle()
    assert ann.scene.caption == ""
    ann.press("New Game")
    assert "once this one is over" in ann.notice
    assert len(bo.match.moves) == 2


def test_hidden_cards_cannot_be_saved_until_the_end(lesson, monkeypatch):
    ann, bo = pair(lesson, MEMORY)
    files = []
    monkeypatch.setattr(ann.widget._shell, "download", lambda name, text: files.append(text))
    ann.press("Save")
    assert not files
    assert "once it is over" in ann.notice
    play(ann, bo)
    ann.press("Save")
    assert Match.from_json(files[0]).moves == bo.match.moves


def test_undo_needs_the_friends_consent(lesson):
    ann, bo = pair(lesson)
    play(ann, bo, moves=2)
    ann.press("Undo")
    assert (ann.room["question"], bo.room["question"]) == (0, 1)
    ann.answer(True)
    assert len(ann.match.moves) == 2
    bo.answer(True)
    bo.answer(True)
    assert ann.match.moves == bo.match.moves == ()
    assert ann.room["words"] == bo.room["words"] == ""


def test_a_refusal_holds_until_the_next_move_and_a_move_withdraws_a_request(lesson):
    ann, bo = pair(lesson)
    play(ann, bo, moves=1)
    for _ in range(2):
        ann.press("Undo")
        bo.answer(False)
        assert not bo.room["question"]
        assert "The move stands" in ann.room["words"]
    play(ann, bo, moves=1)
    ann.press("Undo")
    stale = UndoAnswer(bo.room["question"], agrees=True)
    play(ann, bo, moves=1)
    ann.press("Undo")
    bo.send(stale)
    assert len(bo.match.moves) == 3


def test_play_again_is_one_rematch_with_the_other_starting(lesson):
    ann, bo = pair(lesson, f"{MEMORY}&seed=1")
    seeds = set()
    for starter in (bo, ann, bo):
        play(ann, bo)
        seeds.add(ann.match.seed)
        late_press = bo._control(Button, "Play Again").click
        ann.press("Play Again")
        seed = ann.match.seed
        bo.do(late_press)
        assert ann.match.seed == bo.match.seed == seed not in seeds
        assert starter.status.startswith("Your turn")
        assert [player.mark for player in ann.match.players if player.is_you] == ["O"]
        assert ann.room["words"] == "A rematch has begun."
    play(ann, bo, moves=1)
    assert ann.room["words"] == bo.room["words"] == ""


def test_a_seat_outlasts_its_tab_and_the_friend_is_told_meanwhile(lesson):
    ann, bo = pair(lesson)
    play(ann, bo, moves=2)
    bo.leave()
    ann.move()
    lesson.wait(AWAY_AFTER, ann)
    assert ann.room["words"] == "Your friend is away."
    assert lesson.open("cy", f"room={ann.room['code']}").room["words"] == "Player 2 is away."
    bo = again(lesson, bo)
    assert (len(bo.match.moves), bo.status, ann.room["words"]) == (3, "Your turn", "")


def test_a_player_is_offered_the_way_back_until_the_game_ends(lesson):
    ann, bo = pair(lesson)
    link = f"game=dots-and-boxes&room={bo.room['code']}"
    assert lesson.offers("bo")[link][1] == "Friend: 0 · You: 0"
    assert lesson.offers("cy") == {}
    play(ann, bo)
    assert lesson.offers("bo") == {}


def test_a_reload_is_no_absence(lesson):
    ann, bo = pair(lesson)
    bo.leave()
    for seconds, words in (3, ""), (2, "Your friend is away."):
        lesson.wait(seconds, ann)
        assert ann.room["words"] == words


def test_a_hidden_page_is_away_at_once(lesson):
    ann, bo = pair(lesson)
    for is_visible, words in (False, "Your friend is away."), (True, ""):
        bo.set_visible(is_visible)
        assert ann.room["words"] == words


def test_a_second_tab_shares_its_devices_seat(lesson):
    ann = lesson.open("ann", f"{MEMORY}&opponent=friend")
    twin = lesson.open("ann", f"{MEMORY}&opponent=friend")
    assert twin.room == ann.room
    bo = lesson.open("bo", f"room={ann.room['code']}")
    ann.turn("dog")
    twin.turn("cat")
    assert len(bo.match.moves) == 2
    assert not twin.move()


def test_each_device_lays_out_its_own_cards_and_keeps_them_so(lesson, start):
    ann, bo = pair(lesson, "game=memory&deck=Pictures&pairs=6")
    ann.do(ann.widget._on_seen, (1200, 400))
    bo.do(bo.widget._on_seen, (300, 700))
    play(ann, bo, moves=3)
    columns = bo.match.game.columns
    assert columns < ann.match.game.columns
    bo.leave()
    bo = again(start(), bo)
    bo.do(bo.widget._on_seen, (1200, 400))
    assert bo.match.game.columns == columns


def test_the_friends_move_ends_a_miss_that_waits_for_a_click(lesson):
    ann, bo = pair(lesson, f"{MEMORY}&seed=1&flip_back=click")
    faces = ann.match.state.faces
    ann.click(0)
    ann.click(next(n for n, face in enumerate(faces) if face != faces[0]))
    assert ann.status == bo.status == "Click to go on"
    ann.click()
    assert (ann.status.startswith("Friend’s turn"), bo.status) == (True, "Click to go on")
    assert not ann.click(0)
    bo.click()
    bo.click(0)
    assert ann.match.moves[2:] == (0,)


def test_a_miss_stays_up_for_whoever_made_it_until_the_friend_moves(lesson):
    ann, bo = pair(lesson, f"{MEMORY}&flip_back=click")
    ann.turn("dog", "cat")
    bo.click()
    assert ann.status == "Click to go on"
    bo.click(0)
    assert ann.status.startswith("Friend’s turn")


def test_each_device_hears_of_a_miss_in_its_own_words(lesson):
    ann = lesson.open("ann", f"{MEMORY}&opponent=friend", language="de")
    bo = lesson.open("bo", f"room={ann.room['code']}", language="es")
    cy = lesson.open("cy", f"room={ann.room['code']}")
    ann.turn("dog", "cat")
    words = [page.status.partition(" ·")[0] for page in (ann, bo, cy)]
    assert words == ["Du bist dran", "Juega Amigo", "Player 1’s turn"]


@pytest.mark.parametrize("seed", range(4))
def test_all_agree_through_reloads_undos_rematches_and_a_restart(start, seed):
    rng = Random(seed)
    lesson = start()
    pages = [*pair(lesson)]
    pages.append(again(lesson, pages[0]))
    for _ in range(120):
        number = rng.randrange(3)
        page = pages[number]
        if rng.random() < 0.05:
            page.leave()
            pages[number] = again(lesson, page)
        elif page.room["question"]:
            page.answer(rng.random() < 0.7)
        elif rng.random() < 0.2 and "Undo" in page.buttons:
            page.press("Undo")
        elif "Play Again" in page.buttons:
            page.press("Play Again")
        elif not page.match.is_over:
            page.move(rng.choice)
    matches = [page.match for page in pages]
    matches.append(again(start(), pages[0]).match)
    assert len({(match.seed, match.moves) for match in matches}) == 1


def test_a_room_outlives_the_server_under_the_pupils_names(start):
    school = start(School)
    school.arrive("Ann", "Bo")
    ann, bo = pair(school, MEMORY)
    play(ann, bo, moves=3)
    school = start(School)
    back = again(school, bo)
    assert back.match.moves == bo.match.moves
    assert (back.match.names, back.room["words"]) == (("Ann", "You"), "Ann is away.")
    school.run(school.lobby.rename("ann", "Anna"))
    assert back.match.names == ("Anna", "You")
    play(again(school, ann), back)
    back.press("Play Again")
    assert json.loads(back.table.recorder.game.start)["names"] == ["Player 2", "Player 1"]


def test_a_room_goes_on_after_everyone_has_left_it(lesson):
    ann, bo = pair(lesson)
    play(ann, bo, moves=3)
    ann.press("Exit")
    bo.leave()
    lesson.wait(IDLE_TABLE_SECONDS + 1)
    assert lesson.lobby.tables() == []
    assert again(lesson, ann).match.moves == bo.match.moves


def test_a_room_has_the_whole_deck_that_its_host_brought(lesson, start):
    ann = lesson.open("ann", MEMORY)
    words = {f"word {n}": f"Wort {n}" for n in range(20)}
    ann.do(ann.widget.new_game, deck=words, pairs=2, players=["human", FRIEND])
    bo = start().open("bo", f"room={ann.received['GoTo']['room']}")
    assert (bo.match.game.pairs, len(bo.widget.settings["deck"])) == (2, 20)


def test_codes_cannot_be_guessed_in_bulk_and_a_player_is_never_locked_out(lesson):
    code = pair(lesson)[0].room["code"]
    rooms = lesson.lobby.rooms
    for _ in range(60):
        with pytest.raises(UnknownRoom):
            rooms.find("CCCCC", "cy", "here")
    with pytest.raises(TooManyGuesses):
        rooms.find(code, "di", "here")
    assert rooms.find(code, "bo", "here") == rooms.find(code, "di", "there")
    lesson.wait(6)
    assert rooms.find(code, "di", "here").code == code


def test_a_code_is_read_as_any_keyboard_types_it():
    assert code_in("Ｋ７ｍ Ｑ٢Ｘ") == "K7MQ2X"


def test_a_room_closes_a_day_after_its_last_visitor(lesson, start):
    ann, bo = pair(lesson)
    lesson.wait(2 * IDLE_ROOM_SECONDS, ann)
    ann.leave()
    bo.leave()
    lesson.wait(IDLE_ROOM_SECONDS - 1)
    assert [*lesson.lobby.rooms]
    lesson.wait(2)
    assert not [*lesson.lobby.rooms]
    assert not [*start().lobby.rooms]


def test_new_rooms_push_out_no_game_in_play(lesson):
    lesson.lobby.rooms._most = 2
    ann, bo = pair(lesson)
    play(ann, bo, moves=1)
    for page in (ann, bo, lesson.open("cy", f"{DOTS}&opponent=friend")):
        page.press("Exit")
    lesson.open("di", f"{DOTS}&opponent=friend")
    assert "Full" in lesson.open("ed", f"{DOTS}&opponent=friend").received
    ed = lesson.open("ed", DOTS)
    ed.press("New Game")
    ed.fill("Opponent", "A friend on another device")
    ed.press("New Game")
    assert "too many shared games" in ed.notice
    assert len(again(lesson, ann).match.moves) == 1


def test_a_room_rolls_the_same_dice_for_all_and_keeps_their_seed_to_itself(lesson, start):
    ann, bo = pair(lesson, "game=twelve&seed=5")
    ann.click("roll")
    ann.click("roll")
    assert len(bo.match.moves) == 5
    ann.press("Save")
    assert "once it is over" in ann.notice
    assert "Undo" not in ann.buttons
    play(ann, bo)
    assert ann.match.moves == bo.match.moves == again(start(), bo).match.moves


def test_a_room_has_no_lists_during_play(lesson):
    driver = lesson.open("ann", "game=dots-and-boxes&opponent=friend")
    assert "Moves" not in driver.buttons
    driver.press("New Game")
    assert "A list of moves" not in driver.widget.fields()["start"].children[0].dropdown.options
