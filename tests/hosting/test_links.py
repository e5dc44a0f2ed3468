import pytest

from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.hosting.links import Link, LinkError, read_link
from puzzles_widgets.memory import Deck

DECKS = {"Wörter 1": Deck({"dog": "Hund", "cat": "Katze"}), "More": Deck(["a", "b"])}
GAMES, WITH_DECKS = games_by_name({}), games_by_name(DECKS)


@pytest.mark.parametrize(
    ("query", "options"),
    [
        ("game=dots-and-boxes", {}),
        ("game=Dots+and+Boxes&Rows=3&cols=%204", {"rows": 3, "cols": 4}),
        ("game=dots_and_boxes&opponent=HARD&seed=7", {"opponent": "hard", "seed": 7}),
        (
            "game=dots-and-boxes&quick-start=yes&opponent_starts=0",
            {"quick_start": True, "opponent_starts": False},
        ),
        ("game=dots-and-boxes&rows=&token=x&fbclid=y&utm_source=z", {}),
    ],
)
def test_a_link_names_a_game_and_its_options(query, options):
    assert read_link(query, GAMES) == Link("dots-and-boxes", options)


def test_a_link_has_one_spelling_which_reads_back():
    link = read_link("Pairs=2&token=x&flip-back=3&game=Memory&opponent_starts=1", WITH_DECKS)
    assert link.query == "game=memory&deck=W%C3%B6rter+1&flip_back=3.0&opponent_starts=True&pairs=2"
    assert read_link(link.query, WITH_DECKS) == link


def test_a_link_without_a_game_asks_for_none():
    assert read_link("token=x", GAMES) is None


def test_unknown_options_are_noted_and_never_passed_on():
    link = read_link("game=memory&rows=3&other_decks=words.csv&match=x", GAMES)
    assert link == Link("memory", {}, ("rows", "other_decks", "match"))


@pytest.mark.parametrize(
    ("query", "deck"),
    [("", "Wörter 1"), ("deck=wo%CC%88rter-1", "Wörter 1"), ("deck=times+tables", "Times tables")],
)
def test_decks_go_by_name_and_the_first_is_the_default(query, deck):
    assert read_link(f"game=memory&{query}", WITH_DECKS).options == {"deck": deck}


@pytest.mark.parametrize(
    ("text", "languages"), [("es,en", ("es", "en")), ("es,", ("es", None)), ("es", ("es", "es"))]
)
def test_a_link_can_have_the_cards_read_aloud(text, languages, drive):
    link = read_link(f"game=memory&read_aloud={text}&spoken_only=front", WITH_DECKS)
    game = drive(WITH_DECKS["memory"].open(None, **link.options)).match.game
    assert (game.read_aloud, game.spoken_only) == (languages, "front")


def test_a_deck_is_never_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.csv").write_text("dog,Hund\ncat,Katze\n")
    for name in ("words.csv", tmp_path / "words.csv"):
        with pytest.raises(LinkError, match="deck must be one of Pictures"):
            read_link(f"game=memory&deck={name}", GAMES)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("game=chess", "game must be one of memory, dots-and-boxes, not 'chess'"),
        ("game=dots-and-boxes&rows=51", "rows must be a whole number from 1 to 50, not 51"),
        ("game=dots-and-boxes&rows=2.5", "rows must be a whole number from 1 to 50, not '2.5'"),
        ("game=dots-and-boxes&cols=-1", "cols must be"),
        ("game=dots-and-boxes&opponent=me", "one of easy, .*, expert, adaptive, human"),
        ("game=dots-and-boxes&quick_start=maybe", "yes or no"),
        ("game=memory&pairs=3", "at most 2 with the deck Wörter 1"),
        ("game=memory&read_aloud=Spanish", "such as es,en"),
        ("game=memory&read_aloud=es,&spoken_only=back", "spoken only needs a language"),
        ("game=memory&flip_back=nan", "flip_back must be"),
        ("game=memory&seed=%FF", "seed must be"),
        ("game=memory&seed=" + "9" * 5000, "at most 2,000 characters"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_value_is_named_with_its_range(query, message):
    with pytest.raises(LinkError, match=message):
        read_link(query, WITH_DECKS)


def test_a_puzzle_has_a_number_and_no_other_option():
    assert read_link("game=dots-and-boxes&puzzle=Next", GAMES).options == {"puzzle": "next"}
    assert read_link("game=dots-and-boxes&puzzle=120", GAMES).options == {"puzzle": "120"}
    for query, problem in (
        ("121", "from 1 to 120"),
        ("3&opponent=friend", "cannot go with opponent"),
    ):
        with pytest.raises(LinkError, match=problem):
            read_link(f"game=dots-and-boxes&puzzle={query}", GAMES)
