"""Three and four seats in links, rooms, the teacher's form and tournaments."""

from contextlib import closing
from dataclasses import dataclass

import pytest

import puzzles_widgets as pw
from puzzles_widgets.cli import main
from puzzles_widgets.hosting.links import LinkError, read_link
from puzzles_widgets.hosting.served_game import ServedGame
from tests.engine.toy_games import FourSeats
from tests.server.lesson import GAMES, MEMORY, School, play

FRIEND = "A friend on another device"


def names_for(query):
    link = read_link(query, GAMES)
    with closing(GAMES[link.game].open(None, **link.options)) as widget:
        with closing(GAMES[link.game].open(widget.match, **link.options)) as resumed:
            assert resumed.match.players == widget.match.players
        return widget.match.names


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("game=memory&seats=1", ("You",)),
        ("game=memory&seats=3", ("Player 1", "Player 2", "Player 3")),
        ("game=memory&seats=3&opponent_starts=yes", ("Player 2", "Player 3", "Player 1")),
        ("game=memory&seats=4&opponent=easy&opponent_starts=3", ("easy", "You", "easy", "easy")),
        ("game=lots&opponent=human&opponent_starts=2", ("Player 3", "Player 1", "Player 2")),
    ],
)
def test_a_link_seats_its_opponent_in_every_other_seat(query, names):
    assert names_for(query) == names


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("seats=5", "from 1 to 4"),
        ("seats=1&opponent=friend", "at least 2"),
        ("seats=3&opponent_starts=3", "fewer opponents"),
    ],
)
def test_a_link_that_cannot_be_seated_is_refused(query, message):
    with pytest.raises(LinkError, match=message):
        read_link(f"game=memory&{query}", GAMES)


def test_dots_and_boxes_has_no_choice_of_seats():
    assert read_link("game=dots-and-boxes&seats=3", GAMES).ignored == ("seats",)


def fill_the_room(lesson, ann, *friends):
    pages = [ann]
    for friend in friends:
        assert ann.room["is_waiting"]
        pages.append(lesson.open(friend, f"room={ann.room['code']}"))
    assert not ann.room["is_waiting"]
    return pages


def test_three_devices_play_a_link_and_take_turns_to_start(lesson):
    ann = lesson.open("ann", f"{MEMORY}&opponent=friend&seats=3")
    pages = fill_the_room(lesson, ann, "bo", "cy")
    for starter in [*pages, ann]:
        assert [page for page in pages if page.status.startswith("Your turn")] == [starter]
        play(*pages)
        pages[1].press("Play Again")


def test_the_dialog_invites_three_friends_but_no_mix(lesson):
    ann = lesson.open("ann", MEMORY)
    ann.press("New Game")
    ann.fill("Opponent", "easy")
    ann.fill("Second opponent", FRIEND)
    ann.press("New Game")
    assert "for every opponent, or for none" in ann.notice
    assert not [*lesson.lobby.rooms]

    ann.fill("Opponent", FRIEND)
    ann.fill("Third opponent", FRIEND)
    ann.fill("Who starts", "Third opponent")
    ann.press("New Game")
    ann = lesson.open("ann", f"room={ann.received['GoTo']['room']}")
    assert fill_the_room(lesson, ann, "bo", "cy", "di")[3].status.startswith("Your turn")


def test_the_teachers_form_sets_only_what_a_link_can_say(school):
    form = school.form("memory")
    form.fill("Opponent", "hard")
    form.fill("Second opponent", "easy")
    form.press("Start the lesson")
    assert (school.records.lesson, "the same for every opponent" in form.notice) == (None, True)
    form.fill("Who starts", "Player")  # The teacher is not the one to play.
    form.fill("Second opponent", "hard")
    form.fill("Who starts", "Second opponent")
    form.press("Start the lesson")
    assert names_for(school.records.lesson.link) == ("hard", "You", "hard")


def test_the_teachers_form_can_set_a_game_for_one_that_is_usually_for_more(start):
    @dataclass(frozen=True)
    class Party(FourSeats):
        seats: int = pw.option(2, 1, 4)

    school = start(School, {"party": ServedGame(Party)})
    form = school.form("party")
    form.fill("Opponent", "Nobody")
    form.press("Start the lesson")
    assert school.lobby.lesson_link().options == {"seats": 1}


def test_a_lesson_for_three_groups_the_class_in_threes(school):
    school.begin("game=memory&opponent=human&seats=3")
    school.arrive("Ann", "Bo", "Cy", "Di")
    [room] = school.pair_off().rooms
    pages = [school.open(device, f"room={room.code}") for device in room.devices]
    assert [page.match.game.seats for page in pages] == [3, 3, 3]


def test_a_shared_lead_is_no_draw_for_whoever_is_behind():
    class Tied:
        game = GAMES["lots"].rules()
        scores = (0, 1, 1)
        winner = None
        players = pw.Match(game).players
        _seats = pw.Match(game)._seats

    assert GAMES["lots"].percentage(Tied) == 0
    Tied.scores = (1, 1, 0)
    assert GAMES["lots"].percentage(Tied) == 50


@pytest.mark.parametrize(("flags", "seats"), [([], 2), (["--seats=1"], 1), (["--seats=3"], 3)])
def test_a_tournament_has_two_seats_unless_it_is_told(tmp_path, monkeypatch, flags, seats):
    def tournament(game, *_, **__):
        raise ValueError(f"{game.seats} seats")

    monkeypatch.setattr("puzzles_widgets.cli.contests.tournament", tournament)
    with pytest.raises(SystemExit, match=f"{seats} seats"):
        main(["tournament", str(tmp_path), "--game=memory", *flags])
