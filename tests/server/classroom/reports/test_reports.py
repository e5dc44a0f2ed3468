"""The live page, the CSV and the missed pairs, from real records."""

import asyncio
import contextlib
import csv
import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from puzzles_widgets import HUMAN
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.hosting.links import read_link
from puzzles_widgets.language import speaking
from puzzles_widgets.memory import Deck, Face, Picture, Sound
from puzzles_widgets.server.classroom.counting import Reason
from puzzles_widgets.server.classroom.reports import results as results_module
from puzzles_widgets.server.classroom.reports import worker
from puzzles_widgets.server.work.tasks import TaskQueue
from puzzles_widgets.server.work.workers import Pools
from tests.server.classroom.recorded import LINK, Recorded, in_a_loop
from tests.server.last_stone import LastStone

STONES = f"game={LastStone.name}"
A_MISS = "dog", "cat", "Hund", "cow"


@pytest.fixture
def start(tmp_path):
    """Starts a server, in place of the last."""
    with contextlib.ExitStack() as opened:

        def start(**options):
            opened.close()
            return opened.enter_context(contextlib.closing(Recorded(tmp_path, **options)))

        yield start


@pytest.fixture
def school(start):
    school = start()
    school.begin(LINK)
    school.arrive("Ann", "Bo")
    return school


@pytest.fixture
def replays(monkeypatch):
    """The moves of each game that is played through from its start."""
    replayed = []
    match_from = results_module.match_from

    def noting(start, moves, rules):
        replayed.append(moves)
        return match_from(start, moves, rules)

    monkeypatch.setattr(results_module, "match_from", noting)
    return replayed


@in_a_loop
async def test_a_board_shows_only_the_cards_that_are_up(school):
    school.open("ann").turn("cat", "Katze", "dog", "Kuh", "cow")
    assert (await school.shown())["boards"][1] == "Bo No game yet"
    update = await school.update()
    ann = update["parts"][update["lists"]["boards"][0]]
    assert set(re.findall(">(dog|Hund|cat|Katze|cow|Kuh)<", ann)) == {"cat", "Katze", "cow"}


@in_a_loop
async def test_only_what_has_changed_is_played_and_sent_again(school, replays):
    ann = school.open("ann")
    school.open("bo")
    stamp = (await school.update())["stamp"]
    ann.turn("dog")
    update = await school.update(stamp=stamp)
    assert [key for key, part in update["parts"].items() if part] == update["lists"]["boards"][:1]
    assert len(replays) == 2
    assert all((await school.update(stamp="of another server"))["parts"].values())


@in_a_loop
async def test_a_board_out_of_sight_is_not_drawn_or_sent_again(school):
    ann = school.open("ann")
    school.open("bo")
    update = await school.update(boards=slice(1, 2))
    assert ["<svg" in update["parts"][key] for key in update["lists"]["boards"]] == [False, True]
    ann.turn("dog")
    assert not any(
        (await school.update(boards=slice(1, 2), stamp=update["stamp"]))["parts"].values()
    )


@in_a_loop
async def test_results_have_the_deck_turns_par_time_and_misses(school):
    school.open("ann").turn(*A_MISS).finish()
    school.open("bo").finish()
    shown = await school.shown()
    assert shown["standings"] == ["Bo 1 −1.3 0:05", "Ann 1 +0.7 0:09"]
    assert shown["results"][0] == "Bo Words 3 turns, par 4.3 0:05 −1.3 Replay"
    assert shown["missed"][0].startswith("Missed most dog Hund 1 pupil Set")
    assert "2 have finished" in shown["heading"][0]
    assert await school.rows("pupil", "turns", "par", "seconds", "missed", "deck", "counted") == [
        ("Ann", "5", "4.3", "9", "dog = Hund", "Words", "yes"),
        ("Bo", "3", "4.3", "5", "", "Words", "yes"),
    ]


@pytest.mark.parametrize(
    ("how", "words", "why_not"),
    [
        ({"void": Void.SAVED}, "it was saved in mid-game", "saved"),
        ({"void": Void.OPENED}, "it was begun elsewhere", "begun elsewhere"),
        ({"query": "game=memory&deck=Capital cities"}, "another deck", "other deck"),
        ({"pairs": 2}, "another size", "other size"),
        ({"opponent": HUMAN}, "two played on one device", "two on one device"),
    ],
)
@in_a_loop
async def test_a_game_that_does_not_count_says_why_and_adds_to_nothing(school, how, words, why_not):
    ann = school.open("ann", **how)
    (front, back), (other, _), *_ = ann.match.game.faces
    ann.turn(front, other, back, other)
    board = (await school.shown())["boards"][0]
    assert f"Does not count: {words}" in board
    assert (ann.game.deck in board) == (why_not == "other deck")
    ann.finish()
    shown = await school.shown()
    assert "✓" not in shown["boards"][0]
    assert "finished" not in shown["heading"][0]
    assert (shown["standings"], shown["missed"]) == ([], ["Missed most"])
    assert re.search(f"{ann.game.deck} .* Does not count: {words}", shown["results"][0])
    assert (await school.shown(is_projected=True))["top"] == [""]
    assert await school.reports.missed(school.records.lesson) == ""
    assert await school.rows("deck", "counted", "why_not") == [(ann.game.deck, "no", why_not)]


def test_every_reason_has_its_words():
    template = (worker.STATIC / "parts.html").read_text(encoding="utf-8")
    assert set(re.findall(r'\n  "(.+)": gettext', template)) == {each.value for each in Reason}


@in_a_loop
async def test_the_projector_gets_only_the_top_names(school):
    school.arrive(*(names := ["Cy", "Di", "Ed", "Flo", "Gil", "Hal"]))
    for misses, name in enumerate(names):
        school.open(name.lower()).turn(*["dog", "cat"] * misses).finish()
    sent = json.dumps(await school.update(is_projected=True))
    assert re.findall("<bdi>([A-Z][a-z]{1,2})<", sent) == names[:5]


@in_a_loop
async def test_names_stay_text_and_no_two_are_shown_alike(school):
    names = ["=1+1", "<img src=x>", "<IMG src=x>", "<IMG src=x> (2)"]
    for device, name in zip(["ann", "bo", "cy", "di"], names, strict=True):
        school.records.set_name(device, name)
        school.open(device).finish()
    assert [name for (name,) in await school.rows("pupil")] == [
        *("'=1+1", "<img src=x>", "<IMG src=x> (2)", "<IMG src=x> (2) (2)")
    ]
    for asked in {}, {"is_projected": True}:
        assert "<img" not in json.dumps(await school.update(**asked)).lower()


@in_a_loop
async def test_a_rooms_game_is_one_row_and_outlasts_one_of_its_pupils(school):
    school.open("ann bo", opponent=HUMAN).turn(*A_MISS).finish()
    shown = await school.shown()
    assert (shown["standings"], len(shown["boards"])) == (["Ann 1 1", "Bo 1"], 1)
    columns = "pupil", "opponent", "result", "winner", "missed"
    assert await school.rows(*columns) == [("Ann", "Bo", "win", "Ann", "dog = Hund")]
    await school.records.remove_pupils("ann")
    school.records.set_name("ann", "The next at that tablet")
    assert await school.rows("pupil", "opponent") == [("A removed pupil", "Bo")]
    assert (await school.shown())["standings"] == ["Bo 1"]


@in_a_loop
async def test_a_game_leaves_a_lessons_page_when_it_moves_on_or_is_given_up(school):
    first = school.records.lesson
    ann = school.open("ann").turn(*A_MISS)
    bo = school.open("bo")
    assert len((await school.shown())["boards"]) == 2
    school.begin(LINK)
    ann.finish()
    school.records.give_up_game(bo.game)
    assert (await school.shown(first))["boards"] == []
    assert (await school.shown())["standings"] == ["Ann 1 +0.7 0:10"]
    assert await school.rows(lesson=first) == []


@in_a_loop
async def test_a_result_is_worked_out_once_and_outlasts_its_rules(school, start, replays):
    school.begin(f"{STONES}&stones=1")
    school.open("ann", f"{STONES}&stones=1").finish()
    school.reports.compute_outcomes_soon()
    await asyncio.wait(asyncio.all_tasks() - {asyncio.current_task()})
    school.open("bo", f"{STONES}&stones=1").finish()
    later = start(own_games=())
    assert await later.rows("pupil", "moves", "result", "counted") == [
        ("Ann", "1", "win", "yes"),
        ("Bo", "1", "", ""),
    ]
    assert replays == [(1,)]
    shown = await later.shown()
    assert shown["standings"] == ["Ann 1 1"]
    assert "2 games cannot be shown" in shown["notices"][0]


@in_a_loop
async def test_a_long_lesson_is_read_in_pieces_and_only_what_is_shown_is_replayed(
    school, start, replays
):
    game = school.open("ann").finish().game
    for number in range(1200):  # all in one second
        school.records.save_game(game.copy(id=str(number)))
    assert len(set(await school.rows("id"))) == 1201
    school = start()
    replays.clear()
    assert len(await school.rows()) == 1201
    assert replays == []
    assert (await school.shown())["standings"] == ["Ann 1201 −1.3 0:05"]
    assert len(replays) <= 201


@in_a_loop
async def test_the_page_outlasts_its_worker(school, monkeypatch):
    ann = school.open("ann")
    await school.shown()
    monkeypatch.setattr(worker, "_worker", None)
    ann.finish()
    assert (await school.shown())["standings"] == ["Ann 1 −1.3 0:05"]


@in_a_loop
async def test_a_full_disk_is_shown_and_the_reports_stay_true(school):
    ann = school.open("ann")
    await school.records.flush()
    school.records._writer.database.db.execute("PRAGMA max_page_count = 1")
    school.records.set_name("too long for the disk", "x" * 50_000)
    school.arrive("Cy")
    ann.finish()
    school.open("cy").finish()
    assert await school.rows("pupil", "turns") == [("Ann", "3"), ("Cy", "3")]
    shown = await school.shown()
    assert "disk is full" in shown["notices"][0]
    assert len(shown["standings"]) == 2


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("start=swedish", "A Swedish board"),
        ("position=a1b1", "A list of moves"),
        ("quick_start=yes", "Quick Start"),
    ],
)
@in_a_loop
async def test_the_heading_says_where_a_lesson_starts(school, option, words):
    school.begin(f"game=dots-and-boxes&{option}")
    [heading] = (await school.shown())["heading"]
    assert (f"Start from: {words}" in heading, heading.count("Start from")) == (True, 1)


@in_a_loop
async def test_the_page_speaks_the_teachers_language_and_the_csv_english(school):
    school.open("ann", opponent="easy").finish()
    with speaking("de"):
        assert "Zählt nicht" in (await school.shown())["results"][0]
        assert await school.rows("opponent", "why_not") == [("Computer (easy)", "other opponent")]


@in_a_loop
async def test_missed_photos_become_a_deck_that_is_dealt_whole(start):
    with contextlib.closing(Pools()) as pools:
        school = start(pools=pools)
        tasks = TaskQueue(pools, print)
        photos = []
        for colour in "red", "blue", "green":
            Image.new("RGB", (40, 40), colour).save(file := io.BytesIO(), "png")
            photos.append((Picture("photo", file.getvalue(), "image/png"), colour))
        await tasks.run(lambda: school.library.teacher_decks.add(Deck(photos, name="Colours"), []))
        lesson = school.begin("game=memory&deck=Colours&pairs=3&seed=4")
        school.arrive("Ann")
        ann = await tasks.run(lambda: school.open("ann", lesson.link))
        red, blue, _ = (photo for photo, _ in photos)
        ann.turn("red", "blue", red, "green", blue, "green", red)
        update = await school.update()
        board = update["parts"][update["lists"]["boards"][0]]
        [key] = re.findall(r'data-photo="(\w+)"', board)
        assert len(update["parts"][key]) > len(red.data)
        link = await school.reports.missed(lesson)
        assert link == "game=memory&deck=Missed+pairs&seed=5"
        ann = await tasks.run(lambda: school.open("ann", link))
        assert set(ann.match.game.faces) == set(photos[:2])


@in_a_loop
async def test_missed_faces_with_parts_are_drawn_and_dealt_again(start):
    with contextlib.closing(Pools()) as pools:
        school = start(pools=pools)
        tasks = TaskQueue(pools, print)
        sound = Sound("barking.mp3", b"woof", "audio/mpeg")
        face = Face("el perro", Picture("dog.png", b"a dog", "image/png"), sound)
        deck = Deck([(face, sound), ("cat", "gato")], name="Pets")
        await tasks.run(lambda: school.library.teacher_decks.add(deck, []))
        lesson = school.begin("game=memory&deck=Pets&pairs=2&seed=4")
        school.arrive("Ann")
        ann = await tasks.run(lambda: school.open("ann", lesson.link))
        ann.turn(sound, "cat", face, "gato")
        [missed] = (await school.shown())["missed"]
        assert "el perro barking 1 pupil" in missed
        link = await school.reports.missed(lesson)
        ann = await tasks.run(lambda: school.open("ann", link))
        assert ann.match.game.faces == ((face, sound),)


@in_a_loop
async def test_a_folder_that_version_1_left_after_a_kill_opens_whole(start, tmp_path, replays):
    """Its results.csv is what that server gave, just before."""
    with zipfile.ZipFile(Path(__file__).parent / "version-1-killed.zip") as archive:
        archive.extractall(tmp_path)
    school = start()
    records = school.records
    assert records.token("teacher", str) == "a-teachers-token"
    assert not [*tmp_path.glob("*-wal"), *tmp_path.glob("*-shm"), *tmp_path.glob("*.lock")]
    text = (tmp_path / "results.csv").read_text(encoding="utf-8-sig")
    released = list(csv.DictReader(io.StringIO(text)))
    rows = await school.rows()
    assert list(rows[0]) == [*released[0], "deck", "counted", "why_not", "homework", "percent"]
    for row, old in zip(rows, released, strict=True):
        assert old.items() - row.items() <= {("finished", old["finished"])}  # in its time zone
    assert await school.rows("deck", "why_not") == [
        *(("Words", ""), ("Words", "deal seen before"), ("Words", "")),
        *(("My deck", "other deck"), ("", "other game"), ("Colours", "")),
    ]
    assert len(replays) == len(rows)
    [room] = records.rooms()
    assert (room.devices, room.lesson, len(room.game.moves)) == (("ann", "cy"), 2, 3)
    assert len((await records.last_game("bo", records.lesson.link)).moves) == 3
    assert await records.has_seen_deal("ann", 1)
    assert "red.png" in (await school.shown())["missed"][0]
    link = read_link(await school.reports.missed(records.lesson), school.games)
    assert link.options == {"deck": "Missed pairs", "flip_back": 1}
