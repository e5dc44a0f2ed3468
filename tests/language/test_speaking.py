"""Choosing a language, and reading its file."""

import pytest

from puzzles_widgets.language import (
    current_language,
    gettext,
    languages,
    ngettext,
    numeral,
    speaking,
)
from puzzles_widgets.language.current import best_language
from puzzles_widgets.language.updating import update_files

POLISH = r"""
#, fuzzy
msgid ""
msgstr "Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && "
"(n%100<10 || n%100>=20) ? 1 : 2);\n"

msgctxt "name of this language"
msgid "English"
msgstr "Polski"

msgid "Save"
msgstr ""
"Zapisz "
"\"grę\"\n"

msgid "{count} file"
msgid_plural "{count} files"
msgstr[0] "plik"
msgstr[1] "{count} pliki"
msgstr[2] "{count} plików"

#, fuzzy, python-brace-format
msgid "Open"
msgstr "Zamknij"

msgid "Exit"
msgstr ""

#~ msgid "Hint"
#~ msgstr "Podpowiedź"

msgid "{name} wins"
msgstr "Wygrywa {imię}"

msgid "{name}’s turn"
msgstr "Gra {name"
"""


@pytest.mark.parametrize(
    ("wanted", "best"),
    [
        (["es-MX"], "es"),
        (["xx", "zh-Hans-CN", "fr"], "zh"),
        (["DE_at"], "de"),
        (["en-GB", "fr"], "en"),
        (["est", "", "*", "../es"], "en"),
        ([], "en"),
    ],
)
def test_the_first_wanted_language_that_we_have_is_chosen(wanted, best):
    assert best_language(wanted) == best


def test_a_language_lasts_for_its_block():
    with speaking("fr"):
        with speaking("de"):
            assert (gettext("Open"), numeral(1234.5, ",.1f")) == ("Öffnen", "1.234,5")
        assert gettext("Open") == "Ouvrir"
    assert (current_language(), gettext("Open")) == ("en", "Open")


def test_arabic_has_six_plurals():
    with speaking("ar"):
        forms = [ngettext("{count} file", "{count} files", n) for n in (1, 2, 3, 11, 100, 103)]
    assert len(set(forms[:5])) == 5
    assert (forms[1], forms[5]) == ("ملفان", "{count} ملفات")


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_file_alone_adds_a_language(drop_in, encoding, newline):
    drop_in("pl.po", POLISH.replace("\n", newline).encode(encoding))
    assert languages() == {"en": "English", "pl": "Polski"}
    with speaking("pl-PL"):
        assert gettext("Save") == 'Zapisz "grę"\n'
        forms = [ngettext("{count} file", "{count} files", n) for n in (1, 22, 12)]
        assert forms == ["plik", "{count} pliki", "{count} plików"]


@pytest.mark.parametrize("message", ["Open", "Exit", "Hint", "{name} wins", "{name}’s turn", "No"])
def test_what_is_doubtful_broken_or_missing_stays_english(drop_in, message):
    drop_in("pl.po", POLISH.encode())
    with speaking("pl"):
        assert gettext(message) == message


def test_a_region_with_a_file_of_its_own_gets_it(drop_in):
    drop_in("pt.po", b"")
    drop_in("pt_BR.po", b"")
    assert [best_language([tag]) for tag in ("pt-br", "pt-PT")] == ["pt-BR", "pt"]


def test_a_file_in_another_encoding_is_named(drop_in):
    drop_in("pl.po", POLISH.encode("cp1250"))
    with speaking("pl"), pytest.raises(ValueError, match=r"pl\.po is not a \.po file in UTF-8"):
        gettext("Save")


def test_the_command_starts_a_language_and_keeps_what_is_translated(tmp_path):
    (polish := tmp_path / "pl.po").write_text(POLISH, encoding="utf-8")
    left = update_files(["ru", "pl"], tmp_path)
    assert 0 < left[polish] < left[tmp_path / "ru.po"]
    assert "{count} plików" in polish.read_text(encoding="utf-8")
    assert "nplurals=3" in (tmp_path / "ru.po").read_text(encoding="utf-8")
