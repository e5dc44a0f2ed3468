import pytest

from puzzles_widgets.memory import Deck, DeckError

CARDS = [("Which planet is red?", "Mars"), ("Which has rings?", "Saturn"), ("Name ours", "Earth")]
TOP = "---\ntags:\n  - flashcards\n---\n# Planets\n\n"


def read(text, **options):
    return Deck.from_files({"cards.md": text.encode()}, **options)


def written(card):
    return "".join(card.format(q=q, a=a, n=n) for n, (q, a) in enumerate(CARDS, start=1))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "card",
    [
        "Q: {q}\nA: {a}\n",
        "Q:\n{q}\n\nA:\n{a}\n\n---\n",
        "### Card {n}\n**Q:** {q}  \n**A:** {a}\n\n",
        "**Q{n}. {q}**\n\n**Answer**: {a}\n\n",
        "- Front: {q}\n- Back: {a}\n",
        "{n}. Frage: {q}\n   Antwort: {a}\n",
        "- Q: {q} A: {a}\n",
        "## Question\n{q}\n## Answer\n{a}\n",
        "```\nQ: {q}\nA: {a}\n```\n\n",
        "{q}\n?\n{a}\n<!--SR:!2024-01-01,4,270-->\n\n",
        "{q}\n\n??\n\n{a}\n\n",
        "{q}::{a}\n",
        "{q}\n?\n{a}\n",
        "- {q}\n\n    {a}\n\n    tags: space\n\n",
        "START\nEinfach\nVorderseite: {q}\nRückseite: {a}\nEND\n\n",
        "> [!question]- {q}\n> {a}\n\n",
        "- {q}\n  - {a}\n",
        "START\nBasic\n{q}\nBack: {a}\nTags: space\n<!--ID: 1-->\nEND\n\n",
        "- {q} #space #card\n  card-repeats:: 2\n\t- {a}\n",
        "{q} #flashcard\n{a}\n\n",
        "- {q} ::: {a} ^abc123\n",
        "## {q}\n\n{a}\n\n",
        "## Part {n}\n### {n}. {q} #card\n{a}\n",
        "## Card {n}\n{q}\n\n**Answer:** {a}\n",
        "<details><summary><b>{q}</b></summary>{a}</details>\n",
        "<details>\n<summary>Q: {q}</summary>\n\nA: {a}\n\n</details>\n\n",
        "### Question {n}\n{q}\n<details>\n<summary>Show answer</summary>\n\n{a}\n</details>\n\n",
        "{n}. **{q}**\n   {a}\n",
        "{q}\n---\n{a}\n\n",
        "- **{q}**: {a}\n",
        "- {q} - {a}\n",
        "## Part {n}\n\n| Question | Answer |\n|---|:-:|\n| {q} | **{a}** |\n\n",
    ],
)
def test_forms(card, line_end):
    assert list(read((TOP + written(card)).replace("\n", line_end))) == CARDS


@pytest.mark.parametrize("card", ["Q: {q}\nA: {a}\n\n", "{q}\n?\n{a}\n\n", "# {q}\n{a}\n"])
def test_plain_marks_are_known_in_pasted_text(card):
    assert Deck.parse(written(card)).pairs[:2] == tuple(CARDS[:2])


@pytest.mark.filterwarnings("ignore:What stands out")
def test_headings_in_a_text_file_are_fronts_unless_they_are_comments():
    cards = [("Speed", "v = d / t"), ("Weight", "W = m * g"), ("Work", "W = F * s")]
    assert list(Deck.parse("".join(f"# {q}\n{a}\n\n" for q, a in cards))) == cards
    assert len(Deck.parse("".join(f"# Unit {n}\na{n},b\nc{n},d\n" for n in range(3)))) == 6


@pytest.mark.parametrize(
    ("back", "face"),
    [
        ("**bold**, *slanted* and __more__", "bold, slanted and more"),
        ("2*3*4, a * b and snake_case_name", "2*3*4, a * b and snake_case_name"),
        ("`<b>` and `**kwargs`, vector<int>", "<b> and **kwargs, vector<int>"),
        (r"$a_1 * b_2 * c$ and \*stars\*", "$a_1 * b_2 * c$ and *stars*"),
        ("[a link](https://example.org), [[Note|a note]], f[i](x)", "a link, a note, f[i](x)"),
        ("x<sup>2</sup> &amp; y<br>z", "x² & y\nz"),
        ("\n- one\n- two", "- one\n- two"),
        ("\n> quoted", "quoted"),
        ("\n```python\n# note\nif x:\n    y\n```", "# note\nif x:\n    y"),
    ],
)
def test_markup_becomes_the_text_it_shows(back, face):
    assert read(f"Q: front\nA: {back}").pairs == (("front", face),)


def test_clozes():
    deck = read("Lima is in {{c1::Peru}}.\n\n`a::b`::a path")
    assert deck.pairs == (("Lima is in […].", "Peru"), ("a::b", "a path"))
    assert read("Bees make ==honey==.").pairs == (("Bees make […].", "honey"),)


def test_clozes_among_labels():
    deck = read("Q: Which?\nA: red\n\nC: [Bees] make honey")
    assert deck.pairs == (("Which?", "red"), ("[…] make honey", "Bees"))


def test_a_list_of_such_words_has_no_labels():
    text = "dog: Hund\nword: Wort\nmeaning: Sinn\nquestion: Frage\nanswer: Antwort\ncat: Katze"
    assert len(Deck.parse(text)) == 6


def test_a_list_under_headings_is_a_list():
    deck = read("## Pets\n- dog - Hund\n- cat - Katze\n\n## Farm\n- cow - Kuh\n- hen - Henne")
    assert deck.pairs == (("dog", "Hund"), ("cat", "Katze"), ("cow", "Kuh"), ("hen", "Henne"))


def test_columns_turn_the_cards_round():
    assert read(written("{q}::{a}\n"), columns=(2, 1)).pairs[0] == CARDS[0][::-1]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("## Mars\nThe red one\n## Earth\nOurs", "What stands out was taken for a front"),
        ("a::b\n\nSome notes\n\nc::d", "Left out line 3"),
        ("Q: a\nA: b\nQ: c\nQ: d\nA: e", "line 3. No card was found"),
        ("Q: a\nA: b\nQ: ![](gone.png)\nA: c\nQ: d\nA: e", "'gone.png'.* is missing"),
    ],
)
def test_guesses_and_losses_are_reported(text, doubt):
    with pytest.warns(UserWarning, match=doubt):
        assert len(read(text)) == 2


def test_prose_is_refused():
    with pytest.raises(DeckError, match="No cards were found in this Markdown"):
        read("Just some words\n\nand more of them")


def test_tables_with_other_headings_have_sides_of_their_own():
    words = "|Word|Meaning|\n|-|-|\n|sun|Sonne|\n"
    questions = "|#|Question|Answer|\n|-|-|-|\n|1|Which is red?|Mars|\n"
    assert read(f"{words}\n{questions}").pairs == (("sun", "Sonne"), ("Which is red?", "Mars"))


def test_a_heading_is_the_front_where_all_cards_ask_the_same():
    card = "### {a}\nWhat is it?\n<details><summary>Show</summary>{q}</details>\n"
    assert read(written(card)).pairs[0] == ("Mars\nWhat is it?", "Which planet is red?")


def test_a_missing_picture_is_told_of_in_a_second_table():
    words = "| English | German |\n|---|---|\n| dog | Hund |\n| cat | Katze |\n"
    pictures = "| No. | Picture | Word |\n|---|---|---|\n| 1 | a.png | sun |\n| 2 | b.png | sea |\n"
    with pytest.warns(UserWarning, match="a.png"):
        deck = read(f"{words}\n{pictures}")
    assert list(deck) == [("dog", "Hund"), ("cat", "Katze"), ("a.png", "sun"), ("b.png", "sea")]
