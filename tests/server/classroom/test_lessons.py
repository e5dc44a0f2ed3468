"""A lesson is one thing, and the server knows it: who is offered what, and which games count."""

import pytest

from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.server.classroom.names import clean_name
from puzzles_widgets.server.classroom.pairing import room_of
from puzzles_widgets.server.messages import StartAgain
from puzzles_widgets.server.tables.rooms import EndedByTeacher
from tests.deck_editor.table_page import TablePage, message_in
from tests.server.lesson import DOTS, GAMES, MEMORY, School, play

CAPITALS = "game=memory&deck=Capital+cities&pairs=4"
EASY = "game=dots-and-boxes&cols=2&opponent=easy&rows=2"


@pytest.fixture
def lobby(school):
    return school.lobby


@pytest.fixture
def ann(school):
    """A pupil at the lesson's game."""
    school.arrive("Ann")[0].leave()
    return school.open("ann", school.begin(MEMORY))


def void_of(page):
    stored = page.lesson.run(page.lesson.records.game(page.table.recorder.game.id))
    assert page.pupil["void"] == (stored.void.value if stored.void else "")
    return stored.void


def is_outdated(school, device, address):
    link = school.run(school.lobby.link_for(address, device))
    return school.run(school.lobby.is_outdated(link, device))


def enter(school, room):
    return [school.open(device, f"room={room.code}") for device in room.devices]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("e\u0301\x00\ud800", "é"),
        ("x" * 99, "x" * 40),
        ("\u3164 \u200b", ""),
        ("م\u200cن", "م\u200cن"),
    ],
)
def test_a_name_is_cleaned(typed, name):
    assert clean_name(typed) == name


def test_a_name_comes_first(school):
    assert "Reload" in school.open("nobody", MEMORY).received


# What is set


def test_a_new_game_is_offered_to_open_pages_and_to_those_that_come_back(school, ann, start):
    ann.turn("dog")
    [bo] = school.arrive("Bo")
    assert (ann.pupil["offer"], bo.pupil["offer"]) == (0, 1)
    address = school.begin(CAPITALS)
    assert ann.pupil["offer"] == bo.pupil["offer"] == 2
    school = start(School)
    back = school.open("ann", "lesson=1", is_back=True)
    assert (len(back.match.moves), back.pupil["offer"]) == (1, 2)
    assert school.open("ann", address).pupil["offer"] == 0


def test_an_old_lessons_address_leads_on_unless_the_pupil_has_a_game_there(school, ann):
    ann.turn("dog")
    school.arrive("Bo")
    school.open("bo", "lesson=1")
    address = school.begin(CAPITALS)
    assert [is_outdated(school, d, "lesson=1") for d in ("ann", "bo", "cy")] == [False, True, True]
    assert not is_outdated(school, "cy", address)


def test_setting_the_same_game_again_deals_anew(school, ann):
    ann.finish()
    ann.leave()
    assert school.open("ann", "lesson=1").match.is_over
    assert school.open("ann", school.begin(MEMORY)).match.moves == ()


def test_a_lessons_game_is_offered_under_continue(school, ann):
    ann.turn("dog")
    [link] = school.offers("ann")
    assert school.open("ann", link).match == ann.match


def test_an_empty_lesson_gives_way_to_the_same_game(school):
    school.begin(MEMORY)
    school.begin(MEMORY)
    school.begin(CAPITALS)
    assert [lesson.link for lesson in school.records.lessons.values()] == [MEMORY, CAPITALS]


def test_a_lesson_whose_game_is_not_served_today_sets_nothing(school, start):
    address = school.begin("game=last-stone")
    school = start(School, {"memory": GAMES["memory"]})
    assert (school.lobby.lesson_link(), school.pair_off()) == (None, None)
    assert not school.arrive("Ann")[0].pupil["has_lesson"]
    with pytest.raises(EndedByTeacher):
        school.open("ann", address)


@pytest.mark.parametrize(
    ("links", "pairs"),
    [
        ([MEMORY], 8),
        ([CAPITALS], 4),
        ([CAPITALS, "game=memory&deck=Words"], 4),
        ([CAPITALS, MEMORY], 4),
    ],
)
def test_a_small_deck_does_not_make_the_next_lesson_small(school, links, pairs):
    for link in links:
        school.begin(link)
    form = school.form("memory")
    form.fill("Deck", "Times tables")
    form.press("Start the lesson")
    assert school.lobby.lesson_link().options["pairs"] == pairs
    assert "GoTo" in form.received


def test_cancel_leads_back_to_the_class_and_sets_nothing(school):
    form = school.form("memory")
    form.press("Cancel")
    assert ("GoTo" in form.received, school.records.lesson) == (True, None)


def test_an_upload_waits_in_the_form_until_it_is_set(school):
    form = school.form("memory")
    form.fill("Deck", "Upload a list or photos…")
    form.upload("Choose Files", {"Zahlen.csv": b"one,eins\ntwo,zwo\n"})
    form.do(TablePage(form.widget).edit, 1, {2: "zwei"})
    form.press("Cancel")
    school.form("dots-and-boxes").leave()
    school.form("memory").leave()
    school.form("memory").press("Start the lesson")
    assert school.lobby.library.teacher_decks["Zahlen"].pairs == (("one", "eins"), ("two", "zwei"))
    assert message_in(school.form("memory")) == "2 pairs"


def test_a_pasted_deck_is_set_outlives_a_restart_and_goes_with_its_lesson(school, start, tmp_path):
    form = school.form("memory")
    form.fill("Deck", "Paste a list…")
    form.fill("List", "one, eins\ntwo, zwei")
    form.press("Start the lesson")
    school = start(School)
    school.arrive("Ann")
    ann = school.open("ann", "lesson=1")
    ann.turn("one", "eins")
    assert (ann.table.recorder.game.deck_id, void_of(ann)) == ("", None)
    assert [*(tmp_path / "decks").rglob("*.json")]
    del ann
    school.run(school.lobby.delete_lesson(school.records.lesson))
    assert not [*(tmp_path / "decks").rglob("*.json")]


# Which games count


@pytest.mark.parametrize(
    ("label", "why"),
    [("Hint", Void.HELPED), ("Analysis", Void.HELPED), ("Undo", Void.UNDONE), ("Save", Void.SAVED)],
)
def test_a_pupil_is_asked_before_help_and_a_restart_does_not_forget_it(school, start, label, why):
    school.arrive("Ann")
    ann = school.open("ann", school.begin(EASY))
    ann.move()
    ann.settle()
    ann.press(label)
    ann.press("Keep Playing")
    assert void_of(ann) is None
    ann.press(label)
    ann.press(label)
    assert void_of(ann) is why
    assert void_of(start(School).open("ann", "lesson=1")) is why


def test_save_before_the_first_move_spends_the_lessons_deal(school):
    school.arrive("Ann", "Bo")
    address = school.begin(f"{MEMORY}&seed=7")
    ann = school.open("ann", address)
    ann.press("Save")
    ann.press("Save")
    assert (ann.match.seed, void_of(ann)) == (7, Void.SAVED)
    ann.press("Exit")
    ann = school.open("ann", address)
    assert (ann.match.seed != 7, void_of(ann)) == (True, None)
    assert void_of(school.open("ann", f"{MEMORY}&seed=7")) is Void.REPEATED
    assert school.open("bo", address).match.seed == 7


def test_a_deal_is_spent_only_once_a_card_is_seen(school):
    school.arrive("Ann")
    address = school.begin(f"{MEMORY}&seed=7")
    school.open("ann", address).press("Exit")
    ann = school.open("ann", address)
    assert ann.match.seed == 7
    ann.turn("dog")
    ann.press("Exit")
    assert school.open("ann", address).match.seed != 7


@pytest.mark.parametrize("more", ["", "&opponent=friend"])
def test_a_deal_that_the_pupil_chose_does_not_count(school, ann, more):
    page = school.open("ann", f"{MEMORY}&seed=3{more}")
    assert page.table.recorder.game.void is Void.CHANGED


def test_an_opened_file_does_not_count(ann):
    ann.upload("Open", {"game.json": ann.match.to_json().encode()})
    ann.press("Open")
    assert void_of(ann) is Void.OPENED


def test_undo_after_the_end_leaves_the_result_on_record(school):
    school.arrive("Ann")
    ann = school.open("ann", school.begin(EASY))
    play(ann)
    result = ann.table.recorder.game
    ann.press("Undo")
    assert void_of(ann) is Void.UNDONE
    stored = school.run(school.records.game(result.id))
    assert (stored.is_over, stored.void) == (True, None)


def test_a_game_that_does_not_count_leads_to_one_that_does(school, ann):
    ann.press("Save")
    ann.press("Save")
    ann.send(StartAgain())
    seed = ann.match.seed
    ann.send(StartAgain())
    assert (void_of(ann), ann.match.seed) == (None, seed)

    ann.do(ann.widget.new_game, pairs=1)
    assert ann.pupil["void"] == "changed"
    ann.press("Save")
    assert "Keep Playing" not in ann.buttons  # Nothing is at stake.
    ann.send(StartAgain())
    assert ann.received["GoTo"]["path"] == "lesson"
    assert school.open("ann", "lesson=1").match.game.pairs == 3


def test_a_game_that_counted_is_not_said_to_count_no_more(school, ann):
    ann.finish()
    school.begin(CAPITALS)
    assert ann.pupil["void"] == ""


def test_in_a_room_nobody_can_void_the_others_game(school):
    school.begin(EASY)
    school.arrive("Ann", "Bo")
    first, second = enter(school, *school.pair_off().rooms)
    play(first, second, moves=2)
    first.press("Save")
    first.press("Undo")
    second.answer(True)
    assert (first.match.moves, void_of(first)) == ((), None)


# Pairs


def test_pairing_leaves_out_the_absent_the_busy_and_the_odd_one(school):
    school.begin(MEMORY)
    [ann, _] = school.arrive("Ann", "Bo")
    school.wait(60)
    pages = {page.device: page for page in school.arrive("Cy", "Di", "Ed")}
    pairing = school.pair_off()
    [room] = pairing.rooms
    [odd] = pairing.left_over
    assert {*room.devices, odd} == {*pages}
    assert [pages[d].received["GoTo"]["room"] for d in room.devices] == [room.code] * 2
    assert "GoTo" not in pages[odd].received
    assert school.pair_off().rooms == []  # a second click, while they are on their way
    enter(school, room)
    school.wait(1, ann)
    assert [{*room.devices} for room in school.pair_off().rooms] == [{"ann", odd}]


def test_a_pairing_outlives_a_server_that_dies_just_after_it(school, start):
    school.begin(MEMORY)
    school.arrive("Ann", "Bo")
    [room] = school.pair_off().rooms
    school = start(School)
    assert school.open("ann", "lesson=1").received["GoTo"]["room"] == room.code
    assert "GoTo" not in school.open("ann", f"room={room.code}").received
    assert "GoTo" not in school.open("ann", DOTS).received  # She has been there.
    assert school.open("bo", "").received["GoTo"]["room"] == room.code


def test_the_projectors_link_leads_back_to_the_room_and_pair_off_leaves_it_alone(school, lobby):
    school.begin(MEMORY)
    school.arrive("Ann", "Bo")
    [room] = school.pair_off().rooms
    first, second = enter(school, room)
    first.turn("dog")
    first.leave()
    elsewhere = school.open(first.device, "")
    school.wait(600, elsewhere, second)
    school.arrive("Cy", "Di")
    assert [{*room.devices} for room in school.pair_off().rooms] == [{"cy", "di"}]
    assert room_of(lobby, first.device) is room
    first = school.open(first.device, f"room={room.code}")
    assert first.pupil["offer"] == 0
    first.turn("Hund", "cat", "Katze", "cow", "Kuh")
    assert room_of(lobby, first.device) is None


def test_pairing_waits_a_while_for_a_phone_that_has_gone_to_sleep(school, lobby):
    school.begin(MEMORY)
    school.arrive("Ann", "Bo")
    [room] = school.pair_off().rooms
    awake, asleep = enter(school, room)
    awake.turn("dog")
    for seconds, rooms in (60, 0), (180, 1):
        school.wait(seconds, awake)
        school.arrive("Cy")
        assert len(school.pair_off().rooms) == rooms
    assert room_of(lobby, asleep.device) is None  # The partner has another now.


def test_a_new_lesson_ends_the_pairings_that_nobody_has_followed(school, lobby):
    school.begin(MEMORY)
    school.arrive("Ann", "Bo")
    school.pair_off()
    page = school.open("ann", school.begin(CAPITALS))
    assert ("GoTo" in page.received, room_of(lobby, "ann")) == (False, None)


# Erasing


def test_a_deleted_lesson_ends_its_games_and_says_so_even_after_a_restart(school, start, ann):
    ann.turn("dog")
    ann.set_visible(False)
    school.arrive("Bo", "Cy")
    [room] = school.pair_off().rooms
    pages = [ann, *enter(school, room)]
    school.run(school.lobby.delete_lesson(school.records.lesson))
    assert all("Reload" in page.received for page in pages)
    school = start(School)
    for address in "lesson=1", f"room={room.code}":
        with pytest.raises(EndedByTeacher):
            school.open("bo", address)
    assert school.offers("ann") == school.offers("bo") == {}


def test_deleting_an_old_lesson_spares_a_sleeping_pupil_and_a_room_that_plays_on(school, ann):
    ann.finish()
    school.arrive("Bo")
    [room] = school.pair_off().rooms
    first, _ = enter(school, room)
    [old] = school.records.lessons.values()
    school.begin(CAPITALS)
    first.turn("dog")
    school.arrive("Cy")
    school.wait(600)
    school.run(school.lobby.delete_lesson(old))
    assert [*school.records.names.values()] == ["Ann", "Bo", "Cy"]
    assert first.is_open
    assert school.lobby.lesson_link().lesson == 2


def test_deleting_the_latest_lesson_leaves_no_game_set(school, ann):
    ann.turn("dog")
    school.begin(CAPITALS)
    school.run(school.lobby.delete_lesson(school.records.lesson))
    assert (school.lobby.lesson_link(), ann.pupil["offer"]) == (None, 0)


def test_removing_a_pupil_ends_their_games_and_tells_the_partner_why(school, ann):
    ann.turn("dog")
    school.arrive("Bo")
    [room] = school.pair_off().rooms
    pages = enter(school, room)
    school.run(school.lobby.remove_pupil("ann"))
    assert all("Reload" in page.received for page in pages)
    with pytest.raises(EndedByTeacher):
        school.open("bo", f"room={room.code}")
    school.arrive("Ann")  # the next at that tablet
    assert school.open("ann", "lesson=1").match.moves == ()
