"""Habits of people who type or copy a list, each of which once gave wrong cards or none."""

import json

import pytest

from puzzles_widgets.memory import Deck, DeckError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

KITCHEN = (
    *(("kettle", "der Kessel"), ("spoon", "der Löffel"), ("fork", "die Gabel")),
    *(("knife", "das Messer"), ("plate", "der Teller"), ("cup", "die Tasse")),
)


def text(row, cards=KITCHEN):
    return "".join(row.format(*card, n=n) + "\n" for n, card in enumerate(cards, start=1))


def test_fronts_and_backs_on_lines_in_turn_come_with_a_warning():
    deck = Deck.parse(text("{0}\n{1}"))
    assert deck.pairs == KITCHEN
    assert deck.warnings


@pytest.mark.parametrize(
    "cards",
    [
        [("1 dog", "un chien"), ("2 cats", "deux chats"), ("3 cows", "trois vaches")],
        [("1 kg", "1000 g"), ("2 m", "200 cm"), ("3 h", "180 min")],
        [("all", "SELECT a FROM t;"), ("drop", "DROP t;"), ("count", "count(a)")],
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
    marked = text("{0}\n#BACK#\n{1}\n#END#", cards)
    assert list(Deck.parse(marked, separator="#BACK#", card_separator="#END#")) == cards


def test_lines_in_turn_that_look_like_single_words_need_an_option():
    words = "sun\nsol\nmoon\nluna"
    with pytest.raises(DeckError, match=r"card_separator='\\n'.*columns=1"):
        Deck.parse(words)
    deck = Deck.parse(words, separator="\n", card_separator="\n")
    assert deck.pairs == (("sun", "sol"), ("moon", "luna"))


def quiz(question, between="\n"):
    lines = (question.format(q=f"What is {a}?", a=b, key="b") for a, b in KITCHEN)
    return between.join(lines)


@pytest.mark.parametrize(
    "source",
    [
        quiz("{q}\nA. Ding\nB. {a}\nC. Zeug\nANSWER: B", "\n\n"),
        quiz("{q}\na) Ding\n*b) {a}\nc) Zeug"),
        quiz("{q}\nA: Ding\nB: {a}\nC: Zeug\nANSWER: B", "\n\n"),
        quiz("{q}\n1. Ding\n2. {a}\n3. Zeug\n2", "\n\n"),
        quiz("{q}\n- [ ] Ding\n- [x] {a}\n- [ ] Zeug", "\n\n"),
        quiz("::T::{q} {{={a}}}"),
        json.dumps([{"text": q, "answers": [{"text": a, "correct": False}]} for q, a in KITCHEN]),
        quiz("{q} {{~Ding ={a} ~Zeug}}", "\n\n"),
        quiz("{q} {{\n={a}\n~Ding\n}}", "\n\n"),
        quiz("{q},Ding,{a},Zeug,Kram,{key}"),
        "Question,Option A,Option B,Option C,Answer\n" + quiz("{q},Ding,{a},Zeug,B"),
        "Question,Answer 1,Answer 2,Answer 3,Time,Correct\n" + quiz("{q},Ding,{a},Zeug,20,2"),
        json.dumps([{"question": q, "options": [a, "Ding"], "correct": 0} for q, a in KITCHEN]),
    ],
)
def test_a_quiz_is_refused_as_one(source):
    with pytest.raises(DeckError, match="multiple-choice quiz"):
        Deck.parse(source)


def test_a_quiz_that_spells_out_its_answers_is_a_deck():
    cards = [{"question": q, "options": [a, "Ding"], "answer": a} for q, a in KITCHEN]
    assert Deck.parse(json.dumps(cards)).pairs == KITCHEN
    table = "Question,Option A,Option B,Option C,Answer\n" + text("{0},Ding,{1},Zeug,{1}")
    assert Deck.parse(table).pairs == KITCHEN


def test_the_content_of_an_h5p_activity_is_refused_as_that():
    cards = [{"image": {"path": f"{front}.jpg"}, "imageAlt": front} for front, _ in KITCHEN]
    with pytest.raises(DeckError, match="H5P"):
        Deck.parse(json.dumps({"cards": cards}))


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
