"""What a kernel tells its tab of the match, and what it does with the tab's copy."""

import json

import pytest

from puzzles_widgets import HUMAN, Match
from puzzles_widgets.app._game_box import GameBox
from puzzles_widgets.app._games import games_by_name
from puzzles_widgets.app._links import Link
from puzzles_widgets.app._tab_storage import decrypt, encrypt
from puzzles_widgets.memory import Deck

SMALL = Link("dots-and-boxes", {"rows": 1, "cols": 2, "opponent": "human"})
MEMORY = Link("memory", {"deck": "Tiere"})


class Tab(GameBox):
    """A game box that keeps what it sends, as a tab does."""

    def __init__(self):
        super().__init__(lambda report: None)
        self.games = games_by_name({"Tiere": Deck({"dog": "Hund", "cat": "Katze"}, name="Tiere")})
        self.news, self.copy = [], {}

    def send(self, news):
        self.news.append(news := json.loads(json.dumps(news)))
        earlier = {"start": news["start"], "moves": []} if "start" in news else self.copy
        self.copy = earlier | {"moves": earlier["moves"] + news["moves"]}

    def load(self, link, copy=None):
        self.show(link)
        self._handle_custom_msg(copy or {}, [])
        return self.children[0]


@pytest.fixture
def new_tab():
    tabs = []

    def start():
        for tab in tabs:
            tab.close()  # only the box, as they all have one model id
        tabs.append(Tab())
        return tabs[-1]

    yield start
    for tab in tabs:
        tab.children[0].close()
        tab.close()


def move(widget):
    widget.play(widget.match.state.moves()[0])


def edited(match, **changes):
    """The match with other fields in its record, but the very same game."""
    record = json.loads(match.to_json()) | changes
    return Match.from_json(json.dumps(record))._with(game=match.game)


@pytest.mark.parametrize("link", [SMALL, MEMORY])
def test_each_move_is_told_at_once_and_a_new_kernel_goes_on_from_it(new_tab, link):
    tab, later = new_tab(), new_tab()
    move(widget := tab.load(link))
    assert "start" not in tab.news[-1]
    assert later.load(link, tab.copy).match == widget.match
    assert not later.news[0]["is_fresh"]


def test_undo_and_a_new_game_are_told_from_the_start(new_tab):
    tab = new_tab()
    widget = tab.load(SMALL)
    for change in (widget.undo, lambda: widget.new_game(rows=3), widget.new_game):
        move(widget), move(widget), change()
        assert new_tab().load(SMALL, tab.copy).match == widget.match


def test_a_move_that_the_tab_never_heard_of_outlasts_another_link(new_tab):
    tab = new_tab()
    widget = tab.load(SMALL)
    stale = tab.copy
    move(widget)
    tab.load(MEMORY)
    assert tab.load(SMALL, stale).match == widget.match


def test_a_page_that_never_loaded_leaves_nothing_to_override_the_tabs_match(new_tab):
    tab, later = new_tab(), new_tab()
    move(widget := tab.load(SMALL))
    later.show(SMALL), later.show(MEMORY)
    assert later.load(SMALL, tab.copy).match == widget.match


@pytest.mark.parametrize(
    "start",
    ["", "[]", None, *(encrypt(text, b"") for text in ("{}", '{"moves": []}', "[" * 10_000))],
)
def test_a_damaged_copy_gives_a_fresh_game_and_says_so(new_tab, start):
    tab = new_tab()
    assert tab.load(SMALL, {"start": start, "moves": [7]}).match.moves == ()
    assert tab.news[0]["is_fresh"]


def test_only_a_game_in_play_is_offered(new_tab):
    tab = new_tab()
    widget = tab.load(SMALL)
    assert tab.news[-1]["offer"] is None
    move(widget)
    assert tab.news[-1]["offer"] == {"kind": "1 × 2", "score": "Player 1: 0 · Player 2: 0"}
    while not widget.match.is_over:
        move(widget)
    assert tab.news[-1]["offer"] is None
    move(tab.load(MEMORY))
    assert tab.news[-1]["offer"] == {"kind": "Tiere", "score": "0 of 2 pairs found"}
    move(tab.load(Link("dots-and-boxes", {"opponent": "easy"})))
    assert tab.news[-1]["offer"] == {"kind": "5 × 5 · easy", "score": "You: 0 · Computer: 0"}


@pytest.mark.parametrize("option", ["opponent_starts", "quick_start"])
def test_lines_that_no_person_drew_do_not_make_an_offer(new_tab, option):
    tab = new_tab()
    widget = tab.load(Link("dots-and-boxes", {option: True, "opponent": "easy"}))
    widget.wait()
    tab.load(Link("dots-and-boxes", {option: True, "opponent": "easy"}))
    assert Match.from_json(decrypt(tab.copy["start"], tab.key)).moves
    assert tab.news[-1]["offer"] is None


def test_a_change_of_settings_alone_reaches_the_tab(new_tab):
    tab = new_tab()
    widget = tab.load(MEMORY)
    widget.resume(edited(widget.match, settings={**widget.match.settings, "flip_back": "click"}))
    move(widget)
    assert new_tab().load(MEMORY, tab.copy).settings["flip_back"] == "click"


def test_a_change_of_who_plays_alone_reaches_the_tab(new_tab):
    tab = new_tab()
    widget = tab.load(SMALL)
    widget.new_game(names=["Ann", "hard"])
    move(widget), move(widget)
    assert tab.news[-1]["offer"] == {"kind": "1 × 2", "score": "Ann: 0 · hard: 0"}
    widget.paused = True
    widget.resume(widget.match, [HUMAN, "hard"])
    move(widget)
    assert tab.news[-1]["offer"]["kind"] == "1 × 2 · hard"
    assert Match.from_json(decrypt(tab.copy["start"], tab.key)).players[1].level == "hard"


def test_a_puzzle_is_kept_by_its_tab_but_is_no_game_for_the_records(new_tab):
    link, reports = Link("dots-and-boxes", {"puzzle": "next"}), []
    tab = new_tab()
    tab.report = reports.append
    tab.show(link)
    tab.obey({"kind": "record"})
    course = tab.load(link)
    course.number = 30
    move(course)
    assert (reports, tab.news[-1]["offer"]) == ([], None)
    later = new_tab().load(link, tab.copy)
    assert (later.number, later.feedback) == (30, course.feedback)
