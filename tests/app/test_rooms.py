"""Two devices and one match, with real widgets and no sockets."""

import json
from random import Random

import pytest

from puzzles_widgets import Match
from puzzles_widgets.app._games import ServedGame, games_by_name
from puzzles_widgets.app._lobby import AWAY_AFTER, TooManyGuesses, UnknownRoom
from puzzles_widgets.app._records import Records
from puzzles_widgets.app._rooms import ROOM_KEPT, code_in
from puzzles_widgets.app._visits import Full
from tests.app.last_stone import LastStone
from tests.app.lesson import Lesson
from tests.app.lots import Lots
from tests.engine.dice import Twelve

DOTS = "game=dots-and-boxes&rows=2&cols=2"
MEMORY = "game=memory&pairs=3"
GAMES = games_by_name({}) | {rules.name: ServedGame(rules) for rules in (LastStone, Lots, Twelve)}


@pytest.fixture
def start():
    lessons = []

    def start(*arguments, **options):
        lessons.append(Lesson(GAMES, *arguments, **options))
        return lessons[-1]

    yield start
    for lesson in lessons:
        lesson.close()


@pytest.fixture
def lesson(start):
    return start()


@pytest.fixture
def restart(start, tmp_path):
    """Starts a server on the same records, with no farewell from the last."""
    opened = []

    def restart():
        opened.append(records := Records(tmp_path))
        records.names.update(ann="Ann", bo="Bo")
        return start(records)

    yield restart
    for records in opened:
        records.close()


def pair(lesson, query=DOTS):
    ann = lesson.open("ann", f"{query}&opponent=friend")
    return ann, lesson.open("bo", f"room={ann.room['code']}")


def play(lesson, *pages, moves=1000):
    rng = Random(0)
    for _ in range(moves):
        if pages[0].match.is_over:
            break
        for page in pages:
            page.settle()
        assert [page.move(rng.choice) for page in pages].count(True) == 1
        lesson.deliver()
    for page in pages:
        page.settle()


def again(lesson, page, **options):
    return lesson.open(page.tab.device, f"room={page.tab.room.code}", **options)


@pytest.mark.parametrize("query", [DOTS, MEMORY, "game=last-stone"])
def test_each_device_moves_for_its_own_seat_to_the_end(lesson, query):
    ann, bo = pair(lesson, query)
    assert ann.status.startswith("Your turn")
    assert bo.status.startswith("Friend’s turn")
    assert not bo.move()
    play(lesson, ann, bo)
    assert ann.match.is_over
    assert ann.match.moves == bo.match.moves == ann.tab.room.match.moves


def test_the_game_waits_for_every_seat_and_later_arrivals_watch(lesson):
    ann = lesson.open("ann", "game=lots&opponent=friend")
    bo = lesson.open("bo", code := f"room={ann.room['code']}")
    assert ann.room["isWaiting"]
    cy, di = lesson.open("cy", code), lesson.open("di", code)
    assert not ann.room["isWaiting"]
    assert (di.room["news"], di.status) == ("You are watching.", "Player 1’s turn")
    play(lesson, ann, bo, cy, di)
    assert di.match.is_over
    assert "Play Again" in cy.buttons
    assert "Play Again" not in di.buttons


def test_a_device_sees_only_its_own_secret_and_a_spectator_none(lesson):
    ann = lesson.open("ann", "game=lots&opponent=friend")
    pages = [ann, *(lesson.open(name, f"room={ann.room['code']}") for name in ("bo", "cy", "di"))]
    ann.click(2)
    lesson.deliver()
    captions = [page.scene.caption for page in pages]
    assert captions == ["2 ? ?", "? ? ?", "? ? ?", "The players keep this board secret."]
    assert all("2" not in page.announcement for page in pages[1:3])
    assert not any(hasattr(page.kernel.box, "sent") for page in pages)


def test_a_move_before_the_friend_arrives_is_not_shown(lesson):
    ann = lesson.open("ann", f"{MEMORY}&opponent=friend")
    ann.move()
    lesson.deliver()
    assert not ann.is_open
    assert ann.match.moves == ann.tab.room.match.moves == ()


def test_the_dialog_invites_a_friend_to_the_game_that_it_describes(lesson):
    ann = lesson.open("ann", "game=dots-and-boxes")
    ann.press("New Game")
    ann.fill("Rows", 2), ann.fill("Opponent", "A friend on another device")
    ann.fill("Who starts", "Opponent")
    ann.press("New Game"), ann.press("New Game")
    lesson.deliver()
    [code] = lesson.lobby.rooms
    assert ann.room["code"] == code
    bo = lesson.open("bo", f"room={code}")
    assert (bo.match.game.rows, bo.status) == (2, "Your turn")


def test_there_is_no_help_and_no_way_to_end_the_friends_game(lesson):
    ann, bo = pair(lesson, "game=dots-and-boxes")
    play(lesson, ann, bo, moves=2)
    assert set(ann.buttons) == {"New Game", "Save", "Exit", "How to Play", "About", "Undo"}
    ann.widget.analysis = True
    ann.widget.hint(), ann.settle()
    assert ann.scene.caption == ""
    ann.press("New Game")
    assert "once this one is over" in ann.notice
    assert not lesson.pending()


def test_hidden_cards_cannot_be_saved_until_the_end(lesson, monkeypatch):
    ann, bo = pair(lesson, MEMORY)
    files = []
    monkeypatch.setattr(ann.widget._shell, "download", lambda name, text: files.append(text))
    ann.press("Save")
    assert not files
    assert "once it is over" in ann.notice
    play(lesson, ann, bo)
    ann.press("Save")
    assert Match.from_json(files[0]).moves == bo.match.moves


def test_undo_needs_the_friends_consent(lesson):
    ann, bo = pair(lesson)
    play(lesson, ann, bo, moves=2)
    ann.press("Undo"), lesson.deliver()
    assert (ann.room["isAsked"], bo.room["isAsked"]) == (False, True)
    ann.answer(True), lesson.deliver()
    assert len(ann.match.moves) == 2
    bo.answer(True), bo.answer(True), lesson.deliver()
    assert ann.match.moves == bo.match.moves == ()
    assert ann.room["news"] == bo.room["news"] == ""


def test_a_refusal_holds_until_the_next_move_and_a_move_withdraws_a_request(lesson):
    ann, bo = pair(lesson)
    play(lesson, ann, bo, moves=1)
    for _ in range(2):
        ann.press("Undo"), lesson.deliver()
        bo.answer(False), lesson.deliver()
        assert not bo.room["isAsked"]
        assert "The move stands" in ann.room["news"]
    play(lesson, ann, bo, moves=1)
    ann.press("Undo"), lesson.deliver()
    stale = {"agrees": True, "serial": bo.room["serial"]}
    play(lesson, ann, bo, moves=1)
    ann.press("Undo"), lesson.deliver()
    bo.say(stale), lesson.deliver()
    assert len(bo.match.moves) == 3


def test_play_again_is_one_rematch_with_the_other_starting(lesson):
    ann, bo = pair(lesson, f"{MEMORY}&seed=1")
    seeds = set()
    for starter in (bo, ann, bo):
        play(lesson, ann, bo)
        seeds.add(ann.match.seed)
        ann.press("Play Again"), bo.press("Play Again"), lesson.deliver()
        assert ann.match.seed == bo.match.seed not in seeds
        assert starter.status.startswith("Your turn")
        assert [player.mark for player in ann.match.players if player.is_you] == ["O"]
        assert ann.room["news"] == "A rematch has begun."
    play(lesson, ann, bo, moves=1)
    assert ann.room["news"] == bo.room["news"] == ""


def test_a_seat_outlasts_its_kernel_and_the_friend_is_told_meanwhile(lesson):
    ann, bo = pair(lesson)
    play(lesson, ann, bo, moves=2)
    lesson.kill(bo)
    ann.move(), lesson.deliver()
    lesson.wait(AWAY_AFTER, ann)
    assert ann.room["news"] == "Your friend is away."
    assert lesson.open("cy", f"room={ann.room['code']}").room["news"] == "Player 2 is away."
    bo = again(lesson, bo)
    assert (len(bo.match.moves), bo.status, ann.room["news"]) == (3, "Your turn", "")


def test_a_player_is_offered_the_way_back_until_the_game_ends(lesson):
    ann, bo = pair(lesson)
    [offer] = lesson.lobby.offers_to("bo")
    assert offer["link"].endswith(f"&room={bo.room['code']}")
    assert offer["offer"]["score"] == "Friend: 0 · You: 0"
    assert lesson.lobby.offers_to("cy") == []
    play(lesson, ann, bo)
    assert lesson.lobby.offers_to("bo") == []


def test_a_hidden_page_is_away_at_once(lesson):
    ann, bo = pair(lesson)
    for is_looking, news in (False, "Your friend is away."), (True, ""):
        bo.say({"isLooking": is_looking}), lesson.deliver()
        assert ann.room["news"] == news


def test_a_second_tab_shares_its_devices_seat_and_a_tie_is_not_shown(lesson):
    ann = lesson.open("ann", f"{MEMORY}&opponent=friend")
    twin = lesson.open("ann", f"{MEMORY}&opponent=friend")
    assert twin.room == ann.room
    bo = lesson.open("bo", f"room={ann.room['code']}")
    ann.click(0), twin.click(1), twin.click(2), lesson.deliver()
    assert (ann.is_open, twin.is_open) == (True, False)
    assert ann.match.moves == twin.match.moves == bo.match.moves == (0,)


def test_each_device_lays_out_its_own_cards_and_keeps_them_so(lesson):
    ann, bo = pair(lesson, "game=memory&pairs=6")
    ann.widget._on_seen((1200, 400)), bo.widget._on_seen((300, 700))
    play(lesson, ann, bo, moves=3)
    columns = bo.match.game.columns
    assert columns < ann.match.game.columns
    lesson.kill(bo)
    (bo := again(lesson, bo)).widget._on_seen((1200, 400))
    assert bo.match.game.columns == columns


def test_the_friends_move_ends_a_miss_that_waits_for_a_click(lesson):
    ann, bo = pair(lesson, f"{MEMORY}&seed=1&flip_back=click")
    faces = ann.match.state.faces
    ann.click(0), ann.click(next(n for n, face in enumerate(faces) if face != faces[0]))
    lesson.deliver()
    assert ann.status == bo.status == "Click to go on"
    bo.click(), bo.click(0), lesson.deliver()
    assert ann.status.startswith("Friend’s turn")


@pytest.mark.parametrize("seed", range(4))
def test_all_agree_whatever_order_the_messages_take(restart, seed):
    rng, lesson = Random(seed), restart()
    pages = [*pair(lesson)]
    pages.append(again(lesson, pages[0]))
    for _ in range(250):
        page = pages[number := rng.randrange(3)]
        if (deliveries := lesson.pending()) and rng.random() < 0.6:
            rng.choice(deliveries)()
        elif rng.random() < 0.03:
            if rng.random() < 0.5:
                lesson.kill(page)
            pages[number] = again(lesson, page, after=page)
        elif page.room["isAsked"]:
            page.answer(rng.random() < 0.7)
        elif pressed := {"Play Again", *["Undo"] * (rng.random() < 0.2)} & {*page.buttons}:
            page.press(*pressed)
        elif not page.match.is_over:
            page.move(rng.choice)
    lesson.deliver()
    room = pages[0].tab.room
    kept = restart().lobby.rooms[room.code].match
    assert {(m.seed, m.moves) for m in (kept, *(page.match for page in pages))} == {
        (room.match.seed, room.match.moves)
    }


def test_a_room_outlives_the_server_under_the_pupils_names(restart):
    ann, bo = pair(lesson := restart(), MEMORY)
    play(lesson, ann, bo, moves=3)
    lesson = restart()
    back = again(lesson, bo)
    assert back.match.moves == bo.match.moves
    assert (back.match.names, back.room["news"]) == (("Ann", "You"), "Ann is away.")
    lesson.lobby.records.names["ann"] = "Anna"
    lesson.wait(1, back)
    assert back.match.names == ("Anna", "You")
    play(lesson, again(lesson, ann), back)
    back.press("Play Again"), lesson.deliver()
    assert json.loads(back.tab.room.game.start)["names"] == ["Player 2", "Player 1"]


def test_a_game_alone_outlives_the_server_until_exit(restart):
    ann = (lesson := restart()).open("ann", MEMORY)
    ann.widget._on_seen((300, 700))
    play(lesson, ann, moves=3)
    lesson = restart()
    assert lesson.open("bo", MEMORY).match.moves == ()
    back = lesson.open("ann", MEMORY)
    assert (back.match, back.match.game.columns) == (ann.match, ann.match.game.columns)
    play(lesson, back)
    game = lesson.lobby.records.game(ann.tab.game.id)
    assert (game.is_over, game.is_whole, game.moves) == (True, True, back.match.moves)
    lesson.lobby.exit(back.tab.visit)
    assert restart().open("ann", MEMORY).match.moves == ()


def test_the_records_follow_undo_bots_and_a_change_of_language(restart):
    ann = (lesson := restart()).open("ann", DOTS)
    first = ann.tab.game.id
    ann.move(), ann.settle(), ann.press("Undo"), ann.move(max), ann.settle(), lesson.deliver()
    ann = lesson.open("ann", DOTS, after=ann, language="es")
    ann.move(), ann.settle(), lesson.deliver()
    assert restart().open("ann", DOTS).match.moves == ann.match.moves
    assert ann.tab.game.id == first


def test_an_opened_file_is_not_on_record_as_a_whole_game(restart):
    ann = (lesson := restart()).open("ann", DOTS)
    ann.move(), ann.settle()
    ann.upload("Open", {"game.json": ann.match.to_json().encode()}), lesson.deliver()
    assert not ann.tab.game.is_whole


def test_two_tabs_that_took_up_one_game_keep_one_each(restart):
    first = (lesson := restart()).open("ann", MEMORY)
    second = lesson.open("ann", MEMORY)
    first.click(0), lesson.deliver(), second.click(1), lesson.deliver()
    records = lesson.lobby.records
    assert [records.game(page.tab.game.id).moves for page in (first, second)] == [(0,), (1,)]


def test_codes_cannot_be_guessed_in_bulk_and_a_player_is_never_locked_out(lesson):
    code, lobby = pair(lesson)[0].room["code"], lesson.lobby
    for _ in range(60):
        with pytest.raises(UnknownRoom):
            lobby.link_to_room("CCCCC", "cy", "here")
    with pytest.raises(TooManyGuesses):
        lobby.link_to_room(code, "di", "here")
    assert lobby.link_to_room(code, "bo", "here") == lobby.link_to_room(code, "di", "there")
    lesson.wait(6)
    assert lobby.link_to_room(code, "di", "here").room == code


def test_a_code_is_read_as_any_keyboard_types_it():
    assert code_in("Ｋ７ｍ Ｑ٢Ｘ") == "K7MQ2X"


def test_a_room_closes_a_day_after_its_last_visitor(restart):
    ann, bo = pair(lesson := restart())
    lesson.wait(2 * ROOM_KEPT, ann)
    lesson.kill(ann), lesson.kill(bo)
    lesson.wait(ROOM_KEPT - 1)
    assert lesson.lobby.rooms
    lesson.wait(2)
    assert not lesson.lobby.rooms
    assert not [*lesson.lobby.records.rooms()]


def test_new_rooms_push_out_no_game_in_play(start):
    ann, bo = pair(lesson := start(most_rooms=2))
    play(lesson, ann, bo, moves=1)
    for page in (ann, bo, lesson.open("cy", f"{DOTS}&opponent=friend")):
        lesson.lobby.exit(page.tab.visit)
    lesson.open("di", f"{DOTS}&opponent=friend")
    with pytest.raises(Full):
        lesson.open("ed", f"{DOTS}&opponent=friend")
    assert len(again(lesson, ann).match.moves) == 1


def test_a_room_rolls_the_same_dice_for_all_and_keeps_their_seed_to_itself(restart):
    ann, bo = pair(lesson := restart(), "game=twelve&seed=5")
    ann.click("roll"), ann.click("roll"), lesson.deliver()
    assert len(bo.match.moves) == 5
    ann.press("Save")
    assert "once it is over" in ann.notice
    assert "Undo" not in ann.buttons
    play(lesson, ann, bo)
    assert ann.match.moves == bo.match.moves == again(restart(), bo).match.moves
