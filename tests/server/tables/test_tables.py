"""A device's own games: kept by the server, and shown by all its tabs."""

import gc
import weakref

import pytest
from ipywidgets.widgets.widget import _instances

from puzzles_widgets import HUMAN
from puzzles_widgets.server.lobby import IDLE_TABLE_SECONDS
from puzzles_widgets.server.places import RESERVED_SECONDS
from tests.server.lesson import DOTS, GAMES, MEMORY, play

TWO_PEOPLE = f"{DOTS}&opponent=human"
PUZZLE = "game=dots-and-boxes&puzzle=5"


@pytest.mark.parametrize(
    "link", [DOTS, TWO_PEOPLE, MEMORY, "game=twelve&seed=5", "game=last-stone"]
)
def test_a_game_outlives_its_tab_and_the_server(lesson, start, link):
    ann = lesson.open("ann", link)
    ann.do(ann.widget._on_seen, (300, 700))
    play(ann, moves=1)
    scene = ann.scene
    ann.leave()
    assert lesson.open("ann", link, is_back=True).match == ann.match
    later = start()
    assert not later.open("bo", link).received["Opened"]["is_resumed"]
    back = later.open("ann", link, is_back=True)
    assert (back.match, back.scene.shapes) == (ann.match, scene.shapes)
    assert back.received["Opened"]["is_resumed"]


def test_a_phone_that_is_turned_and_reloaded_moves_no_card(lesson, start):
    link = "game=memory&deck=Pictures&pairs=16"
    ann = lesson.open("ann", link)
    ann.do(ann.widget._on_seen, (300, 700))
    play(ann, moves=1)
    back = start().open("ann", link, is_back=True)
    back.do(back.widget._on_seen, (700, 240))
    assert back.match.game.columns == ann.match.game.columns
    back.do(back.widget.new_game)
    assert back.match.game.columns > ann.match.game.columns


@pytest.mark.parametrize(
    "change",
    [
        lambda widget: widget.undo(),
        lambda widget: widget.new_game(rows=3),
        lambda widget: widget.new_game(opponent="hard", opponent_starts=True),
        lambda widget: widget.resume(widget.match, [HUMAN, "easy"]),
    ],
)
def test_every_kind_of_change_is_kept(lesson, start, change):
    ann = lesson.open("ann", TWO_PEOPLE)
    play(ann, moves=2)
    ann.do(change, ann.widget)
    match = ann.match
    back = start().open("ann", TWO_PEOPLE, language="es").match
    assert (back, back.players) == (match, match.players)


def test_what_was_chosen_in_the_dialog_outranks_the_link(lesson, start):
    link = f"{MEMORY}&flip_back=3"
    ann = lesson.open("ann", link)
    ann.do(ann.widget.new_game, deck="Capital cities", flip_back="click")
    settings = start().open("ann", link).widget.settings
    assert (settings["flip_back"], settings["deck"].name) == ("click", "Capital cities")
    assert len(settings["deck"]) == 32


def test_a_deck_of_ones_own_stays_whole_even_under_a_served_decks_name(lesson, start):
    ann = lesson.open("ann", MEMORY)
    deck = type(GAMES["memory"].decks["Words"])({f"a{n}": f"b{n}" for n in range(50)}, name="Words")
    ann.do(ann.widget.new_game, deck=deck)
    assert len(start().open("ann", MEMORY).widget.settings["deck"]) == 50


def test_a_game_that_the_rules_no_longer_take_gives_way_and_the_page_says_so(lesson, start):
    ann = lesson.open("ann", DOTS)
    play(ann, moves=1)
    lesson.records.save_game(ann.table.recorder.game.copy(moves=("nonsense",)))
    back = start().open("ann", DOTS)
    assert (back.match.moves, back.received["Opened"]["was_lost"]) == ((), True)


def test_two_tabs_show_one_game_each_in_its_language(lesson):
    first = lesson.open("ann", TWO_PEOPLE)
    second = lesson.open("ann", TWO_PEOPLE, language="de")
    first.move()
    second.move()
    assert len(first.match.moves) == len(second.match.moves) == 2
    assert (first.status, second.status) == ("Player 1’s turn", "Spieler 1 ist dran")
    first.leave()
    second.do(second.widget.new_game, rows=3)
    assert second.match.game.rows == 3


def test_exit_gives_a_game_up_unless_another_tab_has_it(lesson, start):
    first = lesson.open("ann", DOTS)
    second = lesson.open("ann", DOTS)
    play(first, moves=1)
    first.press("Exit")
    assert first.received["GoTo"] == {"kind": "GoTo", "path": "./", "room": ""}
    assert second.move()
    assert lesson.offers("ann")
    second.press("Exit")
    assert lesson.offers("ann") == {}
    assert lesson.open("ann", DOTS).match.moves == ()


@pytest.mark.parametrize("seconds", [0, IDLE_TABLE_SECONDS + 1])
def test_a_finished_game_is_shown_after_a_reload_but_its_link_deals_anew(lesson, seconds):
    ann = lesson.open("ann", MEMORY)
    ann.finish()
    ann.settle()
    for is_back in True, False:
        ann.leave()
        lesson.wait(seconds)
        ann = lesson.open("ann", MEMORY, is_back=is_back)
        ann.settle()
        assert ann.match.is_over == is_back
        assert ("Time: 5 seconds" in ann.scene.caption) == is_back


def test_only_games_in_which_a_person_has_moved_are_offered(lesson):
    lesson.open("ann", f"{DOTS}&opponent=easy&opponent_starts=yes").settle()
    lesson.open("ann", "game=dots-and-boxes&quick_start=yes")
    assert lesson.offers("ann") == {}
    lesson.open("ann", MEMORY).turn("dog")
    lesson.now += 1
    lesson.open("ann", f"{DOTS}&opponent=easy").move()
    assert [*lesson.offers("ann").values()] == [
        ("2 × 2 · easy", "You: 0 · Computer: 0"),
        ("Words", "0 of 3 pairs found"),
    ]


def test_a_game_that_is_not_served_today_is_not_offered(lesson, start):
    lesson.open("ann", "game=last-stone").move()
    lesson.open("ann", MEMORY).turn("dog")
    assert start(games={"memory": GAMES["memory"].with_decks({})}).offers("ann") == {}


def test_a_puzzle_is_kept_for_a_reload_but_its_link_leads_to_its_own(lesson, start):
    ann = lesson.open("ann", PUZZLE)
    ann.do(setattr, ann.widget, "number", 30)
    ann.move()
    ann.settle()
    assert lesson.offers("ann") == {}
    feedback = ann.widget.feedback
    later = start()
    back = later.open("ann", PUZZLE, is_back=True).widget
    assert (back.number, back.feedback) == (30, feedback)
    assert later.open("ann", PUZZLE).widget.number == 5


def test_a_seed_gives_everyone_the_first_deal_and_no_later_one(lesson):
    pages = [lesson.open(device, f"{MEMORY}&seed=1") for device in ("ann", "bo")]
    assert pages[0].match == pages[1].match
    for page in pages:
        page.do(page.widget.new_game)
    assert pages[0].match.seed != pages[1].match.seed


def test_nothing_is_left_of_a_tab_that_has_gone(lesson):
    count = len(_instances)
    ann = lesson.open("ann", DOTS)
    ann.move()
    ann.press("New Game")
    widget = weakref.ref(ann.widget)
    ann.leave()
    assert len(_instances) == count
    lesson.wait(IDLE_TABLE_SECONDS + 1)
    lesson.advance(60)
    del ann
    gc.collect()
    assert (widget(), lesson.lobby.sessions) == (None, {})


def is_let_in(lesson, device):
    return "Opened" in lesson.open(device, DOTS).received


def test_a_full_server_keeps_a_place_for_a_reload_but_not_for_ever(start):
    lesson = start(places=1)
    lesson.open("ann", DOTS).leave()
    lesson.wait(RESERVED_SECONDS - 1)
    assert not is_let_in(lesson, "bo")
    lesson.open("ann", MEMORY).leave()
    lesson.wait(RESERVED_SECONDS + 1)
    assert is_let_in(lesson, "bo")


def test_a_reload_that_overtakes_its_old_page_takes_one_place(start):
    lesson = start(places=2)
    old = lesson.open("ann", DOTS)
    lesson.open("ann", DOTS)
    old.leave()
    assert is_let_in(lesson, "bo")


def test_a_long_think_keeps_the_place_and_a_silent_page_gives_it_up(start):
    lesson = start(places=1)
    ann = lesson.open("ann", DOTS)
    lesson.wait(3600, ann)
    assert not is_let_in(lesson, "bo")
    lesson.wait(RESERVED_SECONDS)
    assert is_let_in(lesson, "bo")
    assert not ann.is_open


def test_exit_frees_the_place(start):
    lesson = start(places=1)
    lesson.open("ann", DOTS).press("Exit")
    assert is_let_in(lesson, "bo")
