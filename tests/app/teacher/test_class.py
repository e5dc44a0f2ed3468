"""A class and its teacher in one process: real lobby, game boxes, records and reports."""

import contextlib
import csv
import io
import json
import pickle
import re
from html import unescape
from pathlib import Path

import pytest
from PIL import Image
from puzzles_widgets.app._records import Records

from puzzles_widgets.app._games import ServedGame, games_by_name
from puzzles_widgets.app._links import read_link
from puzzles_widgets.app.teacher._classroom import Classroom, tidy_name
from puzzles_widgets.app.teacher._desk import widget_for
from puzzles_widgets.app.teacher._reports import Reports
from puzzles_widgets.memory import Deck, Picture, Sound
from tests.app.last_stone import LastStone
from tests.app.lesson import Lesson

WORDS = Deck({"dog": "Hund", "cat": "Katze", "cow": "Kuh"}, name="Words")
LINK = "game=memory&deck=Words&pairs=3"
STONES = f"game={LastStone.name}"


class School(Lesson):
    def __init__(self, folder, own_games=(LastStone,)):
        games = games_by_name({"Words": WORDS}) | {g.name: ServedGame(g) for g in own_games}
        self.records = Records(folder)
        super().__init__(games, self.records)
        self.now = 4e9  # after the lessons, which go by the real clock
        self.room = Classroom(self.records, games, self.lobby, self.visits, lambda: self.now)
        self.reports = Reports(self.records.path, dict(games))

    def close(self):
        super().close()
        self.records.close()

    def arrive(self, *names):
        for name in names:
            self.records.name(name.lower(), name)
            self.room.hear(name.lower())

    def play(self, page, *moves):
        for move in moves:
            self.now += 1
            page.move(lambda _, move=move: move)
            self.deliver()

    def turn(self, page, *faces):
        self.play(page, *map(page.match.state.faces.index, faces))

    def finish(self, page):
        for pair in page.match.game.faces:
            self.turn(page, *pair)

    def news(self, stamp="", is_projected=False):
        now = self.room.briefing("en")
        return json.loads(self.reports.live(now, self.records.lesson, is_projected, stamp))

    def shown(self, **options):
        """The text of each part of the teacher's page, by list."""
        news = self.news(**options)
        texts = {k: unescape(re.sub("<.*?>", " ", part)) for k, part in news["parts"].items()}
        return {
            name: [" ".join(texts[key].split()) for key in keys]
            for name, keys in news["lists"].items()
        }

    def rows(self):
        now = self.room.briefing("en")
        text = self.reports.results_csv(now, now.lessons).decode("utf-8-sig")
        return [*csv.DictReader(io.StringIO(text))]

    def form(self, game="memory"):
        """The fields of the form that sets a game, and its dialog."""
        order = {"folder": str(self.room.shelf.folder), "decks": [*self.room.shelf]}
        link = read_link(f"game={game}", self.games)
        widget = widget_for(order, self.games[game], link, lambda r: self.room.begin(r["link"]))
        return widget._body.dialog._fields, widget._body.dialog


@pytest.fixture
def start(tmp_path):
    with contextlib.ExitStack() as opened:
        yield lambda **options: opened.enter_context(
            contextlib.closing(School(tmp_path, **options))
        )


@pytest.fixture
def school(start):
    school = start()
    school.room.begin(LINK)
    school.arrive("Ann", "Bo")
    return school


def test_a_board_shows_only_the_cards_that_are_up(school):
    school.turn(school.open("ann", LINK), "cat", "Katze", "dog", "Kuh", "cow")
    assert school.shown()["boards"][1] == "Bo No game yet"
    news = school.news()
    ann = news["parts"][news["lists"]["boards"][0]]
    assert {face for pair in WORDS for face in pair if f">{face}<" in ann} == {
        "cat",
        "Katze",
        "cow",
    }


def test_only_what_has_changed_is_sent_again(school):
    ann, _ = school.open("ann", LINK), school.open("bo", LINK)
    stamp = school.news()["stamp"]
    school.turn(ann, "dog")
    news = school.news(stamp)
    assert [key for key, part in news["parts"].items() if part] == news["lists"]["boards"][:1]
    assert all(school.news("of another server")["parts"].values())


def test_results_have_turns_par_time_and_misses(school):
    ann, bo = school.open("ann", LINK), school.open("bo", LINK)
    school.turn(ann, "dog", "cat", "Hund", "cow")
    school.finish(ann)
    school.finish(bo)
    shown, (first, second) = school.shown(), school.rows()
    assert shown["standings"] == ["Bo 1 −1.3 0:05", "Ann 1 +0.7 0:09"]
    assert shown["missed"][0].startswith("Missed most dog Hund 1 pupil Set")
    assert "2 have finished" in shown["heading"][0]
    wanted = {"pupil": "Ann", "turns": "5", "par": "4.3", "seconds": "9", "missed": "dog = Hund"}
    assert wanted.items() <= first.items()
    assert (second["pupil"], second["missed"], second["whole"]) == ("Bo", "", "yes")


def test_an_opened_file_and_a_smaller_game_win_no_place(school):
    ann, bo = school.open("ann", LINK), school.open("bo", LINK)
    faces, nearly = ann.match.state.faces, ann.match
    for face in "dog", "Hund", "cat", "Katze", "cow":
        nearly = nearly.play(faces.index(face))
    ann.widget.resume(nearly.play(faces.index("Kuh")))
    school.deliver()
    assert school.rows() == []
    ann.widget.resume(nearly)
    school.turn(ann, "Kuh")
    bo.widget.new_game(pairs=1)
    school.finish(bo)
    assert school.shown(is_projected=True)["top"] == [""]
    assert "Begun elsewhere" in school.shown()["results"][1]
    assert [(row["whole"], row["seconds"]) for row in school.rows()] == [("no", ""), ("yes", "1")]


def test_a_deal_that_a_pupil_has_seen_wins_no_place(school):
    for misses in 2, 0:
        ann = school.open("ann", f"{LINK}&seed=1")
        school.turn(ann, *["dog", "cat"] * misses)
        school.finish(ann)
        school.lobby.exit(ann.tab.visit)
    assert school.shown()["standings"] == ["Ann 2 +0.7 0:09"]


def test_the_projector_gets_only_the_top_names(school):
    school.arrive(*(names := ["Cy", "Di", "Ed", "Flo", "Gil", "Hal"]))
    for misses, name in enumerate(names):
        page = school.open(name.lower(), LINK)
        school.turn(page, *["dog", "cat"] * misses)
        school.finish(page)
    sent = json.dumps(school.news(is_projected=True))
    assert re.findall("<bdi>([A-Z][a-z]{1,2})<", sent) == names[:5]


def test_names_stay_text_and_namesakes_are_told_apart(school):
    for device, name in {"ann": "=1+1", "bo": "<img src=x>", "cy": "<IMG src=x>"}.items():
        school.records.name(device, name)
        school.finish(school.open(device, LINK))
    assert [row["pupil"] for row in school.rows()] == ["'=1+1", "<img src=x>", "<IMG src=x> (2)"]
    for is_projected in False, True:
        assert "<img" not in json.dumps(school.news(is_projected=is_projected)).lower()


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("e\u0301\x00\ud800", "é"),
        ("x" * 99, "x" * 40),
        ("\u3164 \u200b", ""),
        ("م\u200cن", "م\u200cن"),
    ],
)
def test_a_name_is_tidied(typed, name):
    assert tidy_name(typed) == name


def test_pairing_leaves_out_the_absent_the_busy_and_the_odd_one(school):
    school.now += 60
    school.arrive("Cy", "Di", "Ed")
    pairing = school.room.pair_off()
    [room], [odd] = pairing.rooms, pairing.left_over
    assert {*room.devices, odd} == {"cy", "di", "ed"}
    assert school.room.pair_off().rooms == []  # a second click, before anyone has moved
    assert [school.room.invitation(device) for device in (*room.devices, odd)] == [room, room, None]
    for device in room.devices:
        school.open(device, f"room={room.code}")
    assert school.room.invitation(room.devices[0]) is None
    school.room.hear("ann")
    assert [{*room.devices} for room in school.room.pair_off().rooms] == [{"ann", odd}]


def test_a_rooms_game_is_one_row_with_its_winner_and_its_misses(school):
    [room] = school.room.pair_off().rooms
    pages = [school.open(device, f"room={room.code}") for device in room.devices]
    for page, faces in zip([*pages, pages[0]], [("dog", "cat"), ("Hund", "cow"), ()], strict=True):
        school.turn(page, *faces)
    school.finish(pages[0])
    winner, loser = (device.title() for device in room.devices)
    [row], shown = school.rows(), school.shown()
    assert [row[name] for name in ("pupil", "opponent", "result")] == [winner, loser, "win"]
    assert (row["missed"], row["room"], len(shown["boards"])) == ("dog = Hund", room.code, 1)
    assert shown["standings"] == [f"{winner} 1 1", f"{loser} 1"]
    assert len(school.room.pair_off().rooms) == 1
    school.room.remove(room.devices[0])
    school.records.name(room.devices[0], "The next at that tablet")
    assert [(row["pupil"], row["opponent"]) for row in school.rows()] == [
        ("A removed pupil", loser)
    ]
    assert school.lobby.rooms == {}


def test_a_teachers_own_game_is_set_played_and_still_listed_without_its_rules(school, start):
    fields, dialog = school.form(LastStone.name)
    fields["stones"].value = 2
    fields["opponent"].dropdown.label = "Another person"
    dialog.confirm()
    assert school.records.lesson.link == f"{STONES}&opponent=human&stones=2"
    school.play(school.open("ann", school.records.lesson.link), 2)
    assert school.shown()["standings"] == ["Ann 1"]  # She played both sides, so it is no win.
    later = start(own_games=())
    assert "1 game cannot be shown" in later.shown()["notices"][0]
    assert [(row["pupil"], row["moves"]) for row in later.rows()] == [("Ann", "1")]
    assert later.room.pair_off() is None


def test_an_uploaded_deck_and_its_missed_pairs_outlive_a_restart(school, start, tmp_path):
    Image.new("RGB", (40, 40), "red").save(photo := io.BytesIO(), "png")
    tone = next(Path("tests/browser/tones").glob("*.mp3")).read_bytes()
    files = {"red.png": photo.getvalue(), "tone.mp3": tone}
    files["Words.csv"] = b"red.png,rot\ntone.mp3,Ton\nbig,gross\n"
    fields, dialog = school.form()
    source = fields["deck"]._source.dropdown
    source.label = next(label for label in source.options if label.startswith("Upload"))
    fields["deck"]._uploads._add(files)
    dialog.confirm()
    assert school.room.link().options == {"deck": "Words 2", "flip_back": 1.0, "pairs": 3}
    assert read_link("game=memory", school.games).options == {"deck": "Words"}

    school = start()
    school.games["memory"] = pickle.loads(pickle.dumps(school.games["memory"]))
    ann = school.open("ann", school.records.lesson.link)
    fronts = {back: front for front, back in ann.match.game.faces}
    school.turn(ann, "rot", "Ton", fronts["rot"], "big", fronts["Ton"], "big")
    school.turn(ann, fronts["rot"])
    news = school.news()
    [photo] = (key for key, part in news["parts"].items() if "data:image" in part)
    assert f'data-photo="{photo}"' in news["parts"][news["lists"]["boards"][0]]
    now = school.room.briefing("en")
    school.room.begin(school.reports.link_to_missed(now, now.lessons[-1], school.room.shelf))

    school = start()
    faces = school.open("bo", school.records.lesson.link).match.game.faces
    assert {back: type(front) for front, back in faces} == {"rot": Picture, "Ton": Sound}
    for lesson in now.lessons[-1], school.records.lesson:
        assert [*(tmp_path / "decks").iterdir()]
        school.room.delete(lesson)
    assert not [*(tmp_path / "decks").iterdir()]


def test_a_deck_that_cannot_be_saved_sets_nothing(school, tmp_path):
    (tmp_path / "decks").touch()
    fields, dialog = school.form()
    source = fields["deck"]._source.dropdown
    source.label = next(label for label in source.options if label.startswith("Paste"))
    fields["deck"]._text.value = "one, eins\ntwo, zwei"
    dialog.confirm()
    assert dialog.problem.text.startswith("The deck cannot be saved")
    assert school.records.lesson.link == LINK


def test_deleting_a_lesson_takes_its_rooms_and_the_absent_pupils_of_no_other(school):
    school.finish(school.open("ann", LINK))
    school.room.begin(STONES)
    school.arrive("Cy", "Di")
    for room in school.room.pair_off().rooms:
        school.open(room.devices[0], f"room={room.code}")
    school.wait(60)
    school.room.hear("di")
    school.room.delete(school.records.lesson)
    assert (school.records.names, school.lobby.rooms) == ({"ann": "Ann", "di": "Di"}, {})
    assert (school.room.link(), len(school.rows())) == (None, 1)


def test_a_full_disk_is_shown_and_the_page_stays_true(school):
    ann = school.open("ann", LINK)
    school.records.db.execute("PRAGMA max_page_count = 1")
    school.records.token("too long for the disk", lambda: "x" * 50_000)
    school.arrive("Cy")
    school.finish(ann)
    school.finish(school.open("cy", LINK))
    assert "disk is full" in school.shown()["notices"][0]
    assert [row["pupil"] for row in school.rows()] == ["Ann", "Cy"]


def test_another_deck_and_a_win_over_a_bot_that_was_not_set_win_no_place(school):
    ann, bo = school.open("ann", LINK), school.open("bo", LINK)
    ann.widget.new_game(deck={"one": "1", "two": "2", "three": "3"})
    bo.widget.new_game(opponent="easy")
    school.finish(ann), school.finish(bo)
    assert [row["winner"] for row in school.rows()] == ["", "Bo"]
    assert school.shown(is_projected=True)["top"] == [""]


def test_with_no_lesson_a_win_from_a_pasted_position_wins_no_place(school):
    school.records.begin_lesson("")
    link = "game=dots-and-boxes&rows=1&cols=1&opponent=easy"
    ann = school.open("ann", f"{link}&position=a1b1a2b2a1a2")
    bo = school.open("bo", f"{link}&opponent-starts=yes")
    for page in ann, bo:
        while not page.match.is_over:
            page.settle()
            school.play(page, page.match.state.moves()[0])
    assert [row["winner"] for row in school.rows()] == ["Ann", "Bo"]
    [top] = school.shown(is_projected=True)["top"]
    assert "Bo" in top
    assert "Ann" not in top


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("start=swedish", "A Swedish board"),
        ("position=a1b1", "A list of moves"),
        ("quick_start=yes", "Quick Start"),
    ],
)
def test_the_heading_says_where_a_lesson_starts(school, option, words):
    link = read_link(f"game=dots-and-boxes&{option}", games_by_name({}))
    school.records.begin_lesson(link.query)
    [heading] = school.shown()["heading"]
    assert (f"Start from: {words}" in heading, heading.count("Start from")) == (True, 1)


def test_undo_after_the_end_leaves_the_result_on_record(school):
    ann = school.open("ann", f"{STONES}&stones=2")
    school.play(ann, 2)
    ann.press("Undo"), school.deliver()
    assert [row["whole"] for row in school.rows()] == ["yes"]
    school.play(ann, 2)
    assert [row["whole"] for row in school.rows()] == ["yes", "no"]


def test_exit_in_a_spare_tab_leaves_the_game_to_the_other(school):
    school.turn(ann := school.open("ann", LINK), "dog", "cat")
    school.lobby.exit(school.open("ann", LINK).tab.visit)
    school.finish(ann)
    assert [row["whole"] for row in school.rows()] == ["yes"]


def test_a_namesake_keeps_her_number_in_every_lesson(school):
    school.records.name("another", "Ann")
    school.finish(school.open("another", LINK))
    school.wait(60)
    assert [row["pupil"] for row in school.rows()] == ["Ann (2)"]


def test_pairing_waits_a_while_for_a_phone_that_has_gone_to_sleep(school):
    [room] = school.room.pair_off().rooms
    awake, _ = (school.open(device, f"room={room.code}") for device in room.devices)
    school.turn(awake, "dog")
    for seconds, rooms in (60, 0), (180, 1):
        school.wait(seconds, awake)
        school.arrive("Cy")
        assert len(school.room.pair_off().rooms) == rooms
