import pytest

from puzzles_widgets.memory import Deck, DeckError

HTML = "#separator:tab\n#html:true\n"


@pytest.mark.parametrize(
    "text",
    [
        "#separator:Semicolon\na;b",
        "#separator:|\r\n#html:false\r\na|b\r\n",
        "#separator:\t\na\tb",
        "#separator:space\na b",
        "#separator:comma,,\n#tags column:1,,\ntag,a,b",
        "#html:true\n# a comment\n#tags:x y\n\na;b\n# another",
        "#separator:tab\n#deck column:2\n#guid column:1\nid\tdeck\ta\tb" + "\t" * 20,
        "#separator:tab\n#columns:Id\tBack\tFront\tNotes\n7\tb\ta\tnote",
        "#separator:tab\n#columns:Front\tBack\na\tb",
    ],
)
def test_settings(text):
    assert Deck.parse(text).pairs == (("a", "b"),)


@pytest.mark.parametrize(
    ("notes", "doubt"),
    [
        ("a\tb" + "\tmore" * 20, "first two of 22 columns"),
        ("Back\tFront\nb\ta", "Line 3.*headings"),
    ],
)
def test_what_is_left_out_is_reported(notes, doubt):
    with pytest.warns(UserWarning, match=doubt):
        assert Deck.parse(HTML + notes).pairs == (("a", "b"),)


def test_fields_can_be_chosen_by_name_and_the_deck_keeps_its_own():
    deck = Deck.parse("#deck:Verbs\n#columns:Id\tKana\tGloss\n7\ta\tb", columns=("Kana", "Gloss"))
    assert (deck.name, deck.pairs) == ("Verbs", (("a", "b"),))


@pytest.mark.parametrize(
    ("field", "face"),
    [
        ("10<sup>2</sup> and x<sub>n+1</sub>", "10² and xₙ₊₁"),
        ("10<SUP><b>-3</b></SUP>", "10⁻³"),
        ("e<sup>iπ</sup> v<sub>y</sub>", "e^(iπ) v_y"),
        ("<div>a</div><div><br></div><div>b</div>", "a\nb"),
        ("<ul><li>a<li>b</ul>", "a\nb"),
        ("<style>b {}</style><script>x</script>a<!-- note --><img src=x.png>", "a"),
        ("a < b &amp;&lt;i&gt; R&D", "a < b &<i> R&D"),
        ("<ruby>山<rp>(</rp><rt>やま</rt><rp>)</rp></ruby>", "山(やま)"),
        ("[$]x^2[/$][sound:x.mp3]", r"\(x^2\)"),
        ("<![if x]>a<b<![endif]><![y", "a<b<![y"),
        ("<anki-mathjax>x</anki-mathjax>", r"\(x\)"),
    ],
)
def test_html_becomes_the_text_it_shows(field, face):
    assert Deck.parse(f"{HTML}front\t{field}").pairs == (("front", face),)


def test_without_html_tags_are_text():
    assert Deck.parse("#html:false\n<b>\t&amp;").pairs == (("<b>", "&amp;"),)


def test_each_cloze_number_makes_a_card():
    notes = "{{c1::Paris}} is in {{c2::France::country}}\t\n{{c1::a}} and {{c1::b}}\textra"
    assert Deck.parse(HTML + notes).pairs == (
        ("[…] is in France", "Paris"),
        ("Paris is in [country]", "France"),
        ("[…] and […]", "a, b"),
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HTML, "no notes"),
        (HTML + "a\tb\n<img src=x.png>\tc", "no text on the front or the back in line 4"),
        (HTML + "{{c1::a {{c2::b}}}}\t", "cloze in line 3"),
        (HTML + "{{c1::a\t", "cloze in line 3"),
        (HTML + 'a\t"b\nc\td', "quote in line 3"),
        (HTML + "a;b", "separator="),
        (HTML + "1\ta\tb\n2\tc\td", "only counts the rows"),
        ("#separator:wavy\na\tb", "one character"),
        ("#tags column:last\na\tb", "column's number"),
        (HTML + "a\tb\n" * 10_001, "10,000 pairs"),
    ],
    ids=lambda value: value[-25:],
)
def test_what_cannot_be_a_card_is_refused(text, cause):
    with pytest.raises(DeckError, match=cause):
        Deck.parse(text)
