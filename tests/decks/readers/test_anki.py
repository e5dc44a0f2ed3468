from pathlib import Path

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


def test_further_fields_are_reported():
    with pytest.warns(UserWarning, match="left out columns 3, 4"):
        assert Deck.parse(HTML + "a\tb" + "\tmore" * 20).pairs == (("a", "b"),)


def test_a_list_that_was_written_for_anki_may_have_headings():
    assert Deck.parse(HTML + "Back\tFront\nb\ta").pairs == (("a", "b"),)
    assert Deck.parse("#tags column:3\nFront\tBack\tTags\na\tb\tnew").pairs == (("a", "b"),)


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
        ("<style>b {}</style><script>x</script>a<!-- note -->", "a"),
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
        (HTML, "no cards"),
        (HTML + "<img src=x.png>\tc", "'x.png'.* is missing"),
        (HTML + "b {{c1::a\t", "line 3. This cloze makes no card"),
        (HTML + "a;b", "separator="),
        ("#separator:wavy\na\tb", "one character"),
        ("#tags column:last\na\tb", "column's number"),
        (HTML + "a\tb\n" * 10_001, "10,000 pairs"),
    ],
    ids=lambda value: value[-25:],
)
def test_what_cannot_be_a_card_is_refused(text, cause):
    with pytest.raises(DeckError, match=cause):
        Deck.parse(text)


@pytest.mark.parametrize(
    ("note", "pairs"),
    [
        ("{{c1,2::Lima}} is big", [("[…] is big", "Lima")] * 2),
        ("In {{c1::old {{c2::Peru}}}}", [("In […]", "old Peru"), ("In old […]", "Peru")]),
        (r"\({{c1::x^{2}}}+1\)", [(r"\([\ldots]+1\)", r"\(x^{2}\)")]),
        (r"\(\frac{a}{ {{c1::b::den}}}\)", [(r"\(\frac{a}{ [\text{den}]}\)", r"\(b\)")]),
        (r"\(e^{{c1::2x}}\)", [(r"\(e^{[\ldots]}\)", r"\(2x\)")]),
        (r"Area: {{c1::\(r^{2}\)}}", [("Area: […]", r"\(r^{2}\)")]),
    ],
)
def test_forms_of_cloze(note, pairs):
    assert list(Deck.parse(f"{HTML}{note}\t")) == pairs


@pytest.mark.parametrize(
    ("note", "doubt"),
    [
        ("{{c1::image-occlusion:rect:left=.1}}\t<img src=a.png>", "line 4. This cloze"),
        ("bones\t<img src=bones.png>", "Left out line 4.*'bones.png'"),
        ("[sound:a.mp3]\tA", "Left out line 4.*'a.mp3'"),
        ("lonely\t<br>", "line 4. There is no back"),
        ("long\t" + "x" * 2001, "line 4. .* 2,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_note_that_makes_no_card_is_skipped(note, doubt):
    with pytest.warns(UserWarning, match=doubt):
        assert Deck.parse(f"{HTML}a\tb\n{note}").pairs == (("a", "b"),)


@pytest.mark.parametrize(
    ("latex", "face"),
    [
        (r"\textbf{Even}: \emph{of the {\it form}} $2k$", r"Even: of the form \(2k\)"),
        (r"\begin{itemize}\item a \item $b_{1}$\end{itemize}", "• a\n• \\(b_{1}\\)"),
        (r"So:\begin{enumerate}\item a\item b\end{enumerate}", "So:\n1. a\n2. b"),
        (r"5\% of G\"odel\\ \ldots", "5% of Gödel\n…"),
        (r"\frac{a}{b}", r"\(\frac{a}{b}\)"),
        (r"\begin{equation}x=1\end{equation}", r"\[x=1\]"),
    ],
)
def test_latex_text_becomes_plain_text(latex, face):
    assert Deck.parse(f"{HTML}a\t[latex]{latex}[/latex]").pairs == (("a", face),)


@pytest.mark.parametrize("name", ["cards-html.txt", "cards-plain.txt"])
def test_cards_as_anki_exports_them(name):
    with pytest.warns(UserWarning, match="There is no back|is missing"):
        pairs = Deck.load(Path(__file__).parents[1] / "anki" / name).pairs
    assert pairs[:2] == (("salt & pepper", "sel et poivre"), ("pear", "la poire"))
    assert ("la poire", "pear") not in pairs  # the reversed card
    assert pairs[-2:] == (("[...] is in Peru", "Lima"), ("Lima is in [country]", "Peru"))


@pytest.mark.parametrize(
    "text",
    [
        HTML + 'a\t"a\n\n<hr id=""answer"">\n\nb"\nc\tc<hr id=answer>d',
        "#html:false\na\ta  b\nc\tc  d",
        HTML + "a\t<p>a</p><hr class=line>b\nc\td",
        HTML + "a\tb\nb\ta\nc\td\nd\td<hr id=answer>c",
    ],
)
def test_a_back_does_not_repeat_its_front(text):
    assert Deck.parse(text).pairs == (("a", "b"), ("c", "d"))


def test_a_field_of_sounds_is_no_side_between_two_of_words():
    with pytest.warns(UserWarning, match="1.mp3.* is missing"):
        deck = Deck.parse(HTML + "dog\t[sound:1.mp3]\tHund\ncat\t[sound:2.mp3]\tKatze")
    assert deck.pairs == (("dog", "Hund"), ("cat", "Katze"))


def test_an_id_is_no_side():
    with pytest.warns(UserWarning, match="Read columns 2 and 3"):
        assert Deck.parse(HTML + "1\tdog\tHund\n2\tcat\tKatze").pairs[0] == ("dog", "Hund")


@pytest.mark.parametrize(
    "text",
    [
        "less\t&lt;<br />\nbold\tto <b>be</b>",
        'less\t&lt;<br />\nbold\tto <b>be</b><br>\n"a\tb',
        "less,&lt;&nbsp;<br>\nbold,to <b>be</b><br>",
        '{"less": "<b>&lt;</b>", "bold": "to <b>be</b>"}',
    ],
)
def test_html_is_known_without_a_line_that_says_so(text):
    with pytest.warns(UserWarning, match="#html:false"):
        assert Deck.parse(text).pairs[:2] == (("less", "<"), ("bold", "to be"))


@pytest.mark.filterwarnings("ignore:Check line")
@pytest.mark.parametrize(
    "pairs",
    [
        [("<br>", "line break"), ("&amp;", "ampersand"), ("<b>x</b>", "bold")],
        [("What does <div> do?", "It groups"), ("Two lines", "a<br>b")],
    ],
)
def test_a_list_about_html_stays_text(pairs):
    assert list(Deck.parse("\n".join(map("\t".join, pairs)))) == pairs


@pytest.mark.filterwarnings("error")
def test_old_clozes_and_a_word_after_a_question_mark():
    deck = Deck.parse("Bees make {{c1::honey}}.\t\n?word\tsearch back")
    assert deck.pairs == (("Bees make […].", "honey"), ("?word", "search back"))


def test_a_subdeck_is_chosen_by_the_deck_column():
    text = "#separator:tab\n#deck column:1\nA::One\ta\tb\nA::Two\tc\td\nA::Two::More\te\tf"
    deck = Deck.parse(text)
    chosen = Deck.from_files({"notes.txt": text.encode()}, sheet="two")
    assert (chosen.name, chosen.pairs) == ("Two", deck.pairs[1:])
    decomposed = {"notes.txt": text.replace("Two", "E\u0301te\u0301").encode()}
    assert Deck.from_files(decomposed, sheet="\u00e9t\u00e9").pairs == chosen.pairs
    with pytest.raises(DeckError, match="no deck 'Three', only 'A::One'"):
        Deck.from_files({"notes.txt": text.encode()}, sheet="Three")
    with pytest.warns(UserWarning, match="Include deck name"):
        Deck.from_files({"notes.txt": f"{HTML}a\tb".encode()}, sheet="Two")


@pytest.mark.parametrize(
    "line", ["Course::Unit_{}", "Translate:", "<span class=tags>week{}</span>"]
)
def test_a_line_that_the_template_puts_on_every_front_is_left_out(line):
    pairs = [("sun", "Sonne"), ("moon", "Mond"), ("star", "Stern")]
    fronts = [f"<div>{line.format(n)}</div>{front}" for n, (front, _) in enumerate(pairs)]
    cards = [f"{f}\t{f}<hr id=answer>{back}" for f, (_, back) in zip(fronts, pairs, strict=True)]
    assert list(Deck.parse(HTML + "\n".join(cards))) == pairs
