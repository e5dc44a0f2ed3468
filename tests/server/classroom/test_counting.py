"""Which games count in a lesson."""

import pytest

from puzzles_widgets import HUMAN
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.hosting.links import read_link
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.server.classroom.counting import Reason, is_as_set, why_not
from tests.server.classroom.recorded import LINK, WORDS, dealt
from tests.server.last_stone import LastStone

GAMES = games_by_name({"Words": WORDS}) | {LastStone.name: ServedGame(LastStone)}
MEMORY = "game=memory"
DOTS = "game=dots-and-boxes"
STONES = f"game={LastStone.name}"
FACE_UP = f"{MEMORY}&face_up=yes"
HEARD = f"{MEMORY}&read_aloud=en,de&spoken_only=back"


def verdict(lesson, played=None, devices=("ann",), kept=None, **changes):
    match, deck = dealt(GAMES, played or lesson, **changes)
    game = StoredGame("", devices, "", (), None, 0, deck=deck).copy(**kept or {})
    link = lesson and read_link(lesson, GAMES).query
    return why_not(game, match, GAMES[match.game.name], link)


@pytest.mark.parametrize(
    "link",
    [
        MEMORY,
        HEARD,
        FACE_UP,
        f"{FACE_UP}&deck=Pictures",
        f"{FACE_UP}&deck=Capital cities&numbers=yes",
        f"{MEMORY}&face_up=no",
        f"{MEMORY}&deck=Pictures",
        f"{MEMORY}&deck=Capital cities&pairs=5&flip_back=click&seed=3",
        f"{MEMORY}&opponent=hard&opponent_starts=yes",
        f"{MEMORY}&seats=2&opponent=easy",
        f"{MEMORY}&seats=4&opponent=easy&opponent_starts=2",
        f"{MEMORY}&seats=3&opponent=adaptive",
        DOTS,
        f"{DOTS}&opponent=level-2",
        f"{DOTS}&opponent=adaptive",
        f"{DOTS}&start=swedish&opponent=expert&opponent_starts=yes",
        f"{DOTS}&position=X.a1b1&rows=3",
        f"{DOTS}&position=a1b1&opponent_starts=yes",
        f"{DOTS}&quick_start=yes&start=icelandic",
        STONES,
        f"{STONES}&stones=3&opponent_starts=yes",
    ],
)
def test_the_game_that_a_lessons_link_opens_counts(link):
    assert verdict(link) is None


@pytest.mark.parametrize(
    ("lesson", "changes", "reason"),
    [
        (MEMORY, {"pairs": 1}, Reason.SIZE),
        (f"{MEMORY}&deck=Pictures", {"pairs": 7}, Reason.SIZE),
        (MEMORY, {"only": WORDS.pairs[:2]}, Reason.SIZE),
        (MEMORY, {"deck": None, "pairs": 3}, Reason.DECK),
        (MEMORY, {"opponent": "easy"}, Reason.OPPONENT),
        (f"{MEMORY}&opponent=hard", {"opponent": None}, Reason.OPPONENT),
        (f"{MEMORY}&seats=3&opponent=hard", {"players": ["human", "hard"]}, Reason.OPPONENT),
        (f"{DOTS}&opponent=adaptive", {"opponent": "easy"}, Reason.OPPONENT),
        (MEMORY, {"opponent": HUMAN}, Reason.ONE_DEVICE),
        (f"{MEMORY}&flip_back=0.5", {"flip_back": 1}, Reason.FLIP_BACK),
        (f"{MEMORY}&flip_back=3", {"flip_back": "click"}, Reason.FLIP_BACK),
        (f"{MEMORY}&flip_back=3", {"flip_back": 1}, None),
        (f"{MEMORY}&flip_back=1", {"flip_back": 3}, None),
        (MEMORY, {"flip_back": "click", "read_aloud": "de", "spoken_only": "back"}, None),
        (MEMORY, {"face_up": True}, Reason.GAME),
        (FACE_UP, {"face_up": False}, Reason.GAME),
        (f"{FACE_UP}&pairs=2", {"only": WORDS.pairs[:2]}, Reason.SIZE),
        (f"{FACE_UP}&deck=Pictures", {"pairs": 2}, Reason.SIZE),
        (FACE_UP, {"numbers": True}, None),
        (HEARD, {"spoken_only": None}, Reason.SPOKEN_ONLY),
        (DOTS, {"rows": 1}, Reason.SIZE),
        (DOTS, {"opponent": "easy"}, Reason.OPPONENT),
        (DOTS, {"opponent_starts": True}, Reason.START),
        (DOTS, {"quick_start": True}, Reason.START),
        (f"{DOTS}&quick_start=yes", {"quick_start": False}, Reason.START),
        (f"{DOTS}&start=swedish", {"start": None}, Reason.START),
        (DOTS, {"coordinates": True}, None),
        (STONES, {"stones": 1}, Reason.SIZE),
    ],
)
def test_a_change_in_new_game(lesson, changes, reason):
    assert verdict(lesson, **changes) is reason


def test_another_game_or_a_deck_of_the_same_name_does_not_count():
    assert verdict(MEMORY, DOTS) is Reason.GAME
    assert verdict(MEMORY, kept={"deck_id": "1234"}) is Reason.DECK
    match, _ = dealt(GAMES, MEMORY)
    row = GAMES["memory"]
    assert [is_as_set(match, deck, row, LINK) for deck in ("Words", None)] == [True, False]


@pytest.mark.parametrize("lesson", [MEMORY, f"{MEMORY}&opponent=hard&opponent_starts=yes", DOTS])
def test_two_pupils_in_a_room_count_whoever_the_opponent_was_to_be(lesson):
    assert verdict(lesson, devices=("ann", "bo"), opponent=HUMAN) is None


@pytest.mark.parametrize("void", Void)
def test_what_was_done_in_play_is_the_reason(void):
    assert verdict(MEMORY, kept={"void": void}).name == void.name


def test_a_seed_that_gives_nothing_away_may_be_played_again():
    assert verdict(DOTS, kept={"void": Void.REPEATED}) is None


@pytest.mark.parametrize(
    ("played", "changes", "reason"),
    [
        (f"{MEMORY}&deck=Pictures&pairs=4", {}, None),
        (f"{DOTS}&rows=3&opponent=easy&start=swedish", {}, None),
        (DOTS, {"quick_start": True}, None),
        (f"{MEMORY}&pairs=1", {}, Reason.NOT_FULL),
        (MEMORY, {"only": WORDS.pairs[:2]}, Reason.NOT_FULL),
        (f"{DOTS}&position=a1b1", {}, Reason.NOT_FULL),
    ],
)
def test_with_no_game_set_any_full_game_counts(played, changes, reason):
    assert verdict("", played, **changes) is reason
