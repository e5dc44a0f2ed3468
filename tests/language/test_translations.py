"""Each shipped language has all that is marked, and no page or script has words that are not.

After a change to any message, run `python -m puzzles_widgets.language` and fill in the gaps.
"""

import io
import re
from html.parser import HTMLParser

import pytest
from babel.messages.pofile import read_po

from puzzles_widgets.decks.names import shown_deck_name
from puzzles_widgets.language import gettext, languages, pgettext, speaking
from puzzles_widgets.language.catalogue import placeholders_in
from puzzles_widgets.language.current import FOLDER
from puzzles_widgets.language.updating import PACKAGE, is_untranslated, messages_in
from puzzles_widgets.language.writing import words_for_script
from puzzles_widgets.memory import BUILT_IN_DECKS

TAGS = [tag for tag in languages() if tag != "en"]
# The printed sheet of cards is for whoever calls Deck.sheet, in Python.
PAGES = [path for path in PACKAGE.rglob("*") if "decks" not in path.parts]


@pytest.fixture(scope="module")
def marked():
    return messages_in(PACKAGE)


def translations(tag):
    return read_po(io.BytesIO((FOLDER / f"{tag}.po").read_bytes()))


def faults(marked, catalogue):
    wanted, had = ({(m.context, m.id): m for m in each if m.id} for each in (marked, catalogue))
    yield from (("missing", english) for _, english in wanted.keys() - had.keys())
    yield from (("stale", english) for _, english in had.keys() - wanted.keys())
    for (_, english), message in had.items():
        if is_untranslated(message):
            yield "untranslated", english
        elif not has_its_placeholders(message):
            yield "placeholders", english


def has_its_placeholders(message):
    """A form that is for one number alone may spell it out."""
    if not message.pluralizable:
        return placeholders_in(message.string) == placeholders_in(message.id)
    needed, forms = placeholders_in(message.id[1]), [*map(placeholders_in, message.string)]
    return forms[-1] == needed and all(needed - {"count"} <= form <= needed for form in forms)


def test_the_promised_languages_are_there():
    assert {"ar", "de", "es", "fr", "zh"} <= set(TAGS)


@pytest.mark.parametrize("tag", TAGS)
def test_every_message_is_translated(marked, tag):
    assert [*faults(marked, translations(tag))] == []


def test_each_kind_of_fault_is_found_in_each_kind_of_file(tmp_path):
    (tmp_path / "a.py").write_text("f\"{gettext('Python')}\"; ngettext('{n} a', '{n} as', n)")
    (tmp_path / "b.js").write_text('class B { #b = `${this.words.gettext("Script")}`; }')
    (tmp_path / "c.html").write_text('{{ gettext("Page") }} {{ gettext("Doubt") }}')
    catalogue = read_po(
        io.StringIO(
            'msgid "Page"\nmsgstr ""\n\nmsgid "Old"\nmsgstr "x"\n\n'
            '#, fuzzy\nmsgid "Doubt"\nmsgstr "x"\n\n'
            'msgid "{n} a"\nmsgid_plural "{n} as"\nmsgstr[0] "{m}"\nmsgstr[1] "{n}"\n'
        )
    )
    assert set(faults(messages_in(tmp_path), catalogue)) == {
        *[("missing", "Python"), ("missing", "Script"), ("stale", "Old")],
        *[("untranslated", "Page"), ("untranslated", "Doubt")],
        ("placeholders", ("{n} a", "{n} as")),
    }


@pytest.mark.parametrize("tag", TAGS)
def test_our_reader_agrees_with_babels(tag):
    singular = [m for m in translations(tag) if m.id and not m.pluralizable and m.string]
    with speaking(tag):
        assert [pgettext(m.context, m.id) for m in singular] == [m.string for m in singular]


def test_a_script_is_sent_all_of_its_messages(marked):
    with speaking("zh"):
        for message in marked:
            for place in (place for place, _ in message.locations if place.endswith(".js")):
                sent = words_for_script((PACKAGE / place).read_text(encoding="utf-8"))
                assert sent["translations"].get(message.id, message.id) == gettext(message.id)


def test_every_built_in_deck_has_a_translated_name():
    with speaking("zh"):
        assert [name for name in BUILT_IN_DECKS if shown_deck_name(name) == name] == []


def unmarked_in_script(source):
    """Strings that read as a sentence or a label. Keys and errors are not for players."""
    source = re.sub(r"""(gettext|Error|console\.\w+)\(\s*("[^"]*"|`[^`]*`)""", "", source)
    strings = map("".join, re.findall(r'// .*|"([^"\n]*)"|`([^`]*)`', source))
    shown = r"""(?:textContent|title|placeholder|"aria-label")\s*[=:,]\s*"([A-Z][^"]*)\""""
    sentence = re.compile(r"(^|\} )[A-Z][a-z]+,? [a-z$]|[a-z] [a-z]+[.?…]$")
    return [*filter(sentence.search, strings), *re.findall(shown, source)]


def unmarked_in_styles(source):
    return re.findall(r"""[\s{;]content:\s*["']([^"']*[A-Za-z]{2}[^"']*)""", source)


def unmarked_in_template(source):
    found = []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            shown = ("alt", "aria-label", "aria-description", "placeholder", "title")
            found.extend(value for name, value in attributes if name in shown)

        def handle_data(self, data):
            readers = {"script": unmarked_in_script, "style": unmarked_in_styles}
            if reader := readers.get(self.cdata_elem):
                found.extend(reader(data))
            else:
                found.append(data.strip())

    not_shown = r"\{% block state %\}\w+|\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|<code.*?</code>"
    Reader().feed(re.sub(not_shown, "", source, flags=re.DOTALL))
    return [text for text in found if re.search("[A-Za-z]{2}", text)]


READERS = {".js": unmarked_in_script, ".css": unmarked_in_styles, ".html": unmarked_in_template}


def test_no_page_script_or_style_has_unmarked_words():
    files = [path for path in PAGES if path.suffix in READERS]
    found = {path: READERS[path.suffix](path.read_text(encoding="utf-8")) for path in files}
    assert {path.name: words for path, words in found.items() if words} == {}


def test_unmarked_words_would_be_found():
    page = """<p title="Hint">{{ gettext("Yes") }} or no</p><style>a { content: "Play" }</style>
        <script>say("It is late."); say(gettext("It is not.")); b.textContent = "Go";</script>"""
    assert unmarked_in_template(page) == ["Hint", "or no", "Play", "It is late.", "Go"]
