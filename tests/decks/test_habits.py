"""Habits of people who type or copy a list, each of which once gave wrong cards or none."""

import json

import pytest

from puzzles_widgets.decks.deck import problems_of
from puzzles_widgets.memory import Deck, DeckError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

KITCHEN = (
    *(("kettle", "der Kessel"), ("spoon", "der Löffel"), ("fork", "die Gabel")),
    *(("knife", "das Messer"), ("plate", "der Teller"), ("cup", "die Tasse")),
)


def text(row, cards=KITCHEN):
    return "".join(row.format(*card, n=n) + "\n" for n, card in enumerate(cards, start=1))


@pytest.mark.parametrize(
    "row",
    [
        *("{n} {0} - {1}", "{n}: {0} = {1}", "{n}\t{0} - {1}"),
        *('"{0}" - "{1}"', '"{0}": "{1}",', "“{0}” = “{1}”", "'{0}','{1}'"),
        *("{0} - {1};", "{0}={1};", "{0}: {1},", "{0}\n{1}"),
    ],
)
def test_what_is_typed_round_the_sides_is_left_out_with_a_warning(row):
    deck = Deck.parse(text(row))
    assert deck.pairs == KITCHEN
    assert deck.warnings


@pytest.mark.parametrize(
    "cards",
    [
        [("1 dog", "un chien"), ("2 cats", "deux chats"), ("3 cows", "trois vaches")],
        [("1 kg", "1000 g"), ("2 m", "200 cm"), ("3 h", "180 min")],
        [("all", "SELECT a FROM t;"), ("drop", "DROP t;"), ("count", "count(a);")],
        [("said", '"Yes"'), ("asked", '"Why"'), ("cried", '"No"')],
    ],
)
def test_numbers_and_marks_that_belong_to_the_cards_are_kept(cards):
    assert list(Deck.parse(text("{0} - {1}", cards))) == cards


@pytest.mark.parametrize("other", ["{0}\t{1}", "{0} = {1}"])
def test_a_list_may_change_its_separator(other):
    assert Deck.parse(text("{0} - {1}", KITCHEN[:5]) + text(other, KITCHEN[5:])).pairs == KITCHEN


def test_lines_may_part_the_sides_and_the_cards():
    cards = [(front, f"{back}\nNomen") for front, back in KITCHEN]
    assert list(Deck.parse(text("{0}\n#BACK#\n{1}\n#END#", cards))) == cards


def test_lines_in_turn_that_look_like_single_words_are_a_close_call():
    with pytest.raises(DeckError, match="card_separator") as refusal:
        Deck.parse("sun\nsol\nmoon\nluna")
    in_turn, alone = problems_of(refusal.value)[0].rivals
    options = {setting.option: setting.value for setting in in_turn.settings}
    assert Deck.parse("sun\nsol\nmoon\nluna", **options).pairs == (("sun", "sol"), ("moon", "luna"))
    assert alone.first_pairs[0] == ("sun", "sun")


@pytest.mark.parametrize(
    "source",
    [
        repr(list(KITCHEN)),
        f"words = {dict(KITCHEN)!r}",
        text("{{'question': '{0}', 'answer': '{1}'}},"),
        "const cards = [\n" + text('{{"front": "{0}", "back": "{1}"}},') + "];",
    ],
)
def test_a_programs_list_reads_like_json(source):
    assert Deck.parse(source).pairs == KITCHEN


def test_a_programs_list_is_never_run(tmp_path):
    Deck.parse(f"['a', open({str(tmp_path / 'ran')!r}, 'w')]", columns=1)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("marks", [(0, 1, 2), (1, 2, 3), "ABC"])
def test_a_quizs_answer_is_the_option_that_it_names(marks):
    questions = []
    for number, (front, back) in enumerate(KITCHEN):
        options = [f"Ding {number}", f"Zeug {number}"]
        options.insert(number % 3, back)
        questions.append({"question": front, "options": options, "correct": marks[number % 3]})
    assert Deck.parse(json.dumps(questions)).pairs == KITCHEN
    if marks[0]:
        rows = [["Question", *(f"Option {mark}" for mark in marks), "Answer"]]
        rows += [[each["question"], *each["options"], each["correct"]] for each in questions]
        assert Deck.parse("\n".join(",".join(map(str, row)) for row in rows)).pairs == KITCHEN


@pytest.mark.parametrize("headings", ["anglicky;německy", "žodis;vertimas", "Word (EN);Wort (DE)"])
def test_more_headings(headings):
    assert Deck.parse(f"{headings}\n{text('{0};{1}')}").pairs == KITCHEN


@pytest.mark.parametrize(
    "rows",
    [
        "你好,nǐhǎo,hello 谢谢,xièxie,thanks 水,shuǐ,water",
        "вода,voda,water книга,kniga,book собака,sobaka,dog дом,dom,house",
        "물,mul,water 학교,hakgyo,school 사과,sagwa,apple 집,jip,house",
        "νερό,nero,water βιβλίο,vivlio,book σκύλος,skylos,dog μήλο,milo,apple",
    ],
)
def test_a_spelling_in_latin_letters_is_no_side(rows):
    cards = [row.split(",") for row in rows.split()]
    assert list(Deck.parse(text("{0},{1},{2}", cards))) == [(word, m) for word, _, m in cards]


def test_a_column_of_tags_is_no_side_however_they_are_mixed():
    cards = [(front, f"{back}: {front}s") for front, back in KITCHEN]
    assert list(Deck.parse(text("{0}\t{1}\tnew home noun unit{n}", cards))) == cards


def test_a_spaced_colon_beats_the_commas_of_a_long_back():
    cards = [(front, f"{back}, Nomen, Küche, neu") for front, back in KITCHEN]
    assert list(Deck.parse(text("{0} : {1}", cards))) == cards


def test_words_after_a_fenced_block_are_no_part_of_its_last_card():
    deck = Deck.parse(f"```csv\n{text('{0},{1}')}```\n\nHere are your cards, good luck.")
    assert deck.pairs == KITCHEN
    assert "Here are your cards" in deck.warnings[0]
