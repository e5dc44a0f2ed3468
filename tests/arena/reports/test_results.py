import csv
import unicodedata
from html.parser import HTMLParser

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena import Fault, Standing, Tournament
from puzzles_widgets.arena.reports.results import Results
from puzzles_widgets.arena.runner.outcome import Outcome
from puzzles_widgets.arena.runner.schedule import Fixture

GAME = pw.DotsAndBoxesGame(2, 2)
FORMULA, MARKUP = "=1+1", '"><img src=x> $é$'


def result_of(names, *games, planned=None):
    outcomes = tuple(
        Outcome(Fixture(0, seated, 0, 0), (), scores, tuple(faults), capped=False)
        for seated, scores, *faults in games
    )
    return Tournament(Results(GAME, names, outcomes, 7, planned or len(games), {}))


@pytest.fixture
def result():
    fault = Fault(
        MARKUP, "error", "@it raised <script>\x1b[2J", "<iframe> line 1", "a.py, line 1: <img>"
    )
    return result_of(
        (MARKUP, "机器", FORMULA),
        ((FORMULA, "机器"), (3, 1)),
        (("机器", FORMULA), (2, 2)),
        ((MARKUP, "机器"), (2, 0), fault),
        ((FORMULA, MARKUP), (4, 0)),
    )


def test_a_forfeit_loses_whatever_the_score(result):
    assert result.standings == (
        Standing(FORMULA, wins=2, draws=1, losses=0, faults=0),
        Standing("机器", wins=1, draws=1, losses=1, faults=0),
        Standing(MARKUP, wins=0, draws=0, losses=2, faults=1),
    )
    assert result.head_to_head("机器", FORMULA) == (0, 1, 1)
    with pytest.raises(ValueError, match="No bot is called 'nobody'"):
        result.games_of(FORMULA, "nobody")


@pytest.mark.parametrize(
    ("record", "interval"),
    [((8, 0, 2), (0.4902, 0.9433)), ((0, 0, 10), (0, 0.2775)), ((0, 0, 0), (0, 1))],
)
def test_intervals_are_wilsons(record, interval):
    assert Standing("a", *record, 0).interval == pytest.approx(interval, abs=1e-4)


def test_as_text(result):
    assert str(result).splitlines() == [
        "Dots and Boxes: 3 bots, 4 games, seed 7",
        "",
        "   Bot                Wins  Won by forfeit  Draws  Losses  Faults  Score  95% interval",
        "1  =1+1                  2               0      1       0       0    83%        31–98%",
        "2  机器                  1               1      1       1       0    50%        13–87%",
        '3  "><img src=x> $é$     0               0      0       2       1     0%         0–66%',
        "",
        r"1 game: @it raised <script>\x1b[2J",
        "    a.py, line 1: <img>",
    ]


def test_wins_by_forfeit_show_and_faults_break_a_tie():
    result = result_of(
        ("broken", "sound"),
        (("broken", "sound"), (0, 0), Fault("broken", "error", "")),
        (("sound", "broken"), (1, 3)),
    )
    rows = [line.split()[:4] for line in str(result).splitlines()[3:5]]
    assert rows == [["1", "sound", "1", "1"], ["2", "broken", "1", "0"]]
    assert "<th>Wins</th><th>Won by forfeit</th>" in result._repr_html_()
    assert "sound</bdi></th><td>1</td><td>1</td><td>0</td>" in result._repr_html_()


def test_without_faults_nothing_is_said_of_forfeits():
    result = result_of(("a", "b"), (("a", "b"), (3, 1)))
    assert "forfeit" not in str(result) + result._repr_html_()


def test_names_and_reasons_stay_text_in_html(result):
    tags, texts = set(), []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed(result._repr_html_())
    assert tags.isdisjoint({"img", "script", "iframe"})
    assert "".join(texts).count(MARKUP) == 2
    assert {"1–1–0", "0–1–1", "31–98%", "<iframe> line 1", "a.py, line 1: <img>"} <= set(texts)


def rows_of(result, path, **options):
    result.to_csv(path, **options)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_formula_stays_text_in_csv(result, tmp_path):
    standings = rows_of(result, tmp_path / "standings.csv")
    assert [(row["name"], row["score"]) for row in standings] == [
        ("'=1+1", "0.8333"),
        ("机器", "0.5"),
        (MARKUP, "0.0"),
    ]
    assert standings[2]["first_fault"].startswith("'@it")
    forfeits = sum(bool(game.faults and game.winner) for game in result.games)
    assert sum(int(row["wins_by_forfeit"]) for row in standings) == forfeits > 0
    games = rows_of(result, tmp_path / "games.csv", table="games")
    assert [row["winner"] for row in games] == ["'=1+1", "", "机器", "'=1+1"]
    assert games[2]["ending"] == "forfeit"
    with pytest.raises(ValueError, match="table must be"):
        result.to_csv(tmp_path / "x.csv", table="grid")


def everything_shown(result, folder):
    texts = [str(result), result._repr_html_()]
    for table in ("standings", "games"):
        rows = rows_of(result, folder / "shown.csv", table=table)
        texts.append(" ".join(cell for row in rows for cell in row.values()))
    with pytest.raises(ValueError, match="No bot") as refusal:
        result.games_of("nobody")
    return [*texts, str(refusal.value), repr(result.games[0]), repr(result.games[0].match)]


def test_no_control_or_bidi_character_is_shown(tmp_path):
    steering = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    unsafe = "\u061c\u200e\u200f" + "".join(
        letter
        for letter in map(chr, range(0xD801))
        if unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(letter) in steering
    )
    name = f"eve{unsafe}"
    fault = Fault(name, "error", unsafe, unsafe, unsafe)
    result = result_of((name, "ada"), ((name, "ada"), (0, 0), fault))
    for text in (*everything_shown(result, tmp_path), fault.reason, fault.traceback):
        assert set(text) & set(unsafe) <= {"\n"}
    assert len({len(line) for line in str(result).splitlines()[2:5]}) == 1
    assert result.head_to_head(name, "ada") == (0, 0, 1)


@pytest.mark.parametrize(
    "name",
    [
        "مُحَمَّد",
        "علی\u200cرضا",
        "שָׂרָה",
        "👩🏽\u200d💻 ❤\ufe0f",
        "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    ],
    ids=["Arabic", "Persian", "Hebrew", "emoji", "flag"],
)
def test_an_honest_name_is_shown_intact(name, tmp_path):
    result = result_of((name, "ada"), ((name, "ada"), (3, 1)))
    assert all(name in text for text in everything_shown(result, tmp_path))


def test_an_unseen_character_hides_no_formula_and_takes_no_room(tmp_path):
    names = ("\u200e=1+1", "a\u200cbcd")
    result = result_of(names, (names, (3, 1)))
    assert rows_of(result, tmp_path / "marks.csv")[0]["name"] == "'=1+1"
    assert len({len(line.replace("\u200c", "")) for line in str(result).splitlines()[2:]}) == 1


def test_a_tournament_interrupted_at_once_still_shows(tmp_path):
    empty = result_of(("a", "b"), planned=10)
    assert "Interrupted after 0 of 10 games" in empty._repr_html_()
    assert [row["rank"] for row in rows_of(empty, tmp_path / "x.csv")] == ["1", "1"]


@pytest.mark.parametrize("names", [("You", "hard"), ("hard", "You"), ("Player 1", "Player 2")])
def test_no_name_makes_a_bot_a_person_or_a_level(names):
    match = result_of(names, (names, (0, 0))).games[0].match
    for kept in (match, pw.Match.from_json(match.to_json())):
        assert tuple(player.name for player in kept.players) == names
        assert not any(p.is_person or p.is_you or p.level for p in kept.players)
