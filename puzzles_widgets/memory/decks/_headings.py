"""Column headings: the words that they use, and whether a row is made of them."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

_REMARK = re.compile(r"(?<=\w)\s*[(\[].*")


def _plain(heading: str) -> str:
    """Without case, accents, spacing, punctuation or a remark in brackets."""
    heading = _REMARK.sub("", heading[:60])
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading.casefold())))


def _words(text: str) -> frozenset[str]:
    return frozenset(_plain(word) + plural for word in text.split() for plural in ("", "s"))


# Fronts and backs are kept apart so that a card such as "question, Frage" is no header.
_FRONTS = _words("""
    front frontside fronttext cardfront frontofcard term question word prompt vocabulary vocab
    phrase expression concept keyword clue problem source original side1 sidea card1 carda face1
    column1 columna col1 field1 vorderseite begriff frage wort vokabel aufgabe recto terme mot
    anverso frente término pregunta palabra fronte termine domanda parola termo pergunta palavra
    voorkant vraag woord begrip pytanie słowo вопрос слово термин 正面 问题 单词 表面 問題 単語
""")
_BACKS = _words("""
    back backside backtext cardback backofcard definition answer meaning translation response
    solution result explanation description target match side2 sideb card2 cardb face2
    column2 columnb col2 field2 rückseite antwort bedeutung übersetzung lösung erklärung verso
    réponse traduction reverso dorso definición respuesta traducción significado retro
    definizione risposta traduzione definição resposta tradução achterkant antwoord vertaling
    betekenis definitie odpowiedź tłumaczenie ответ перевод определение значение
    背面 答案 释义 裏面 答え 意味
""")
_COUPLES = """
    q/a country/capital country/capitalcity state/capital element/symbol name/symbol key/value
    function/derivative event/date event/year singular/plural land/hauptstadt
"""
_LANGUAGE_NAMES = """
    english/englisch/anglais/inglés/inglese/engels/английский/英语/英語/en
    german/deutsch/allemand/alemán/tedesco/duits/немецкий/de
    french/französisch/français/francés/francese/frans/французский/fr
    spanish/spanisch/espagnol/español/spagnolo/spaans/испанский/es
    italian/italienisch/italien/italiano portuguese/portugiesisch/portugais/português
    dutch/niederländisch/nederlands latin/latein/latino russian/russisch/russe/ruso/русский
    chinese/chinesisch/chinois/chino/mandarin/hanzi/中文 japanese/japanisch/japonais/kanji/日本語
    korean/한국어 arabic/arabisch/arabe/العربية hebrew/עברית greek/griechisch/ελληνικά
    polish/polnisch/polski turkish/türkisch/türkçe swedish/svenska danish/dansk
    norwegian/norsk finnish/suomi czech/čeština ukrainian/українська hungarian/magyar
    hindi thai vietnamese indonesian persian/farsi welsh/cymraeg irish/gaeilge swahili
"""
_LANGUAGES = {_plain(name): names for names in _LANGUAGE_NAMES.split() for name in names.split("/")}
# Numbering, notes and tags, which nobody expects on a card.
_ASIDES = _words("""
    id no nr number index note tag comment remark example hint category unit lesson deck
    notiz notizen bemerkung beispiel remarque exemple nota ejemplo
""")
# Columns that group or describe the cards: seldom one side of them, but worth a warning.
_DETAILS = _words("""
    topic theme subject week chapter section module level grade page set group difficulty
    article gender plural partofspeech pos type class pronunciation ipa pinyin romaji kana reading
    transliteration sentence image picture audio thema woche kapitel lektion seite artikel genus
    wortart aussprache semaine chapitre genre tema semana
""")
_WORD_CLASSES = _words("noun verb adjective adverb infinitive nomen substantiv infinitiv verbe")
_SUBJECTS = _words("""
    country capital city state element symbol formula name date year event person author title
    animal synonym antonym opposite abbreviation fraction decimal equation function present past
""")
_TITLE = re.compile(
    r"\b(?:unit|lesson|week|chapter|year|grade|list|lektion|kapitel|unité|leçon|unidad|lección) \d"
    r"|\w (?:vocab|vocabulary|words)\b|\b(?:vocab|vocabulary|vokabeln|vocabulaire|vocabulario) \w",
    re.IGNORECASE,
)
_FILLERS = _words("in or of auf en key new correct text card language")
_ROLES = {
    "aside": _ASIDES,
    "detail": _DETAILS,
    "back": _BACKS,
    "front": _FRONTS,
    "word class": _WORD_CLASSES,
}


class _Heading(NamedTuple):
    role: str = ""
    """A key of `_ROLES`, or "language" for a side that names one. Empty if it is not known."""
    language: str = ""
    side: str = ""
    """Whether a heading such as "German word" also says front or back."""


def _understand(text: str) -> _Heading:
    """What a heading says: "Term", and also "Key term", "Word in Spanish" or "Example sentence"."""
    if (whole := _look_up(_plain(text))).role:
        return whole
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", _REMARK.sub("", text[:60]))
    words = [_plain(word) for word in re.findall(r"\w+", spaced)]
    parts = [_look_up(word) for word in words if word not in _FILLERS]
    roles = [part.role for part in parts]
    if not parts or not all(roles):
        return _Heading()
    if minor := next((role for role in ("aside", "detail") if role in roles), None):
        return _Heading(minor)
    side = next((role for role in reversed(roles) if role != "language"), "")
    language = next((part.language for part in parts if part.language), "")
    return _Heading("language", language, side) if language else _Heading(side)


def _look_up(word: str) -> _Heading:
    if language := _LANGUAGES.get(re.sub("(word|term|phrase|translation|meaning)s?$", "", word)):
        side = "front" if re.search("(word|term|phrase)s?$", word) else "back"
        return _Heading("language", language, "" if word in _LANGUAGES else side)
    return _Heading(next((role for role, words in _ROLES.items() if word in words), ""))


def named_columns(cells: Mapping[int, str]) -> tuple[int, int] | None:
    """The front's and the back's columns, if these cells are headings that name them."""
    return next(_namings(cells), None)


def _namings(cells: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """Each way in which the headings name two sides, the surest first."""
    names = {column: _plain(text) for column, text in cells.items()}
    headings = {column: _understand(text) for column, text in cells.items()}

    def headed(role: str) -> list[int]:
        columns = (column for column, heading in headings.items() if heading.role == role)
        return sorted(columns, key=lambda column: role not in names[column])

    fronts, backs, languages = headed("front"), headed("back"), headed("language")
    yield from product(fronts, backs)
    both = [(a, b, headings[a], headings[b]) for a, b in combinations(languages, 2)]
    # One language twice, as in "Deutsch, German", is a card.
    yield from ((a, b) for a, b, one, other in both if one.language != other.language)
    yield from ((a, b) for a, b, one, other in both if (one.side, other.side) == ("front", "back"))
    yield from product(fronts, languages)
    yield from product(languages, backs)
    for couple in _COUPLES.split():
        found = [column for column, name in names.items() if name in couple.split("/")]
        if len(found) > 1 and names[found[0]] != names[found[1]]:
            yield found[0], found[1]
    main = [column for column, name in names.items() if name and headings[column].role != "aside"]
    if len(main) == 2:
        roles = {headings[column].role for column in main if len(names[column]) > 2}
        if len(headed("aside")) > 1 or roles in (
            {"word class", "language"},
            {"word class", "back"},
        ):
            yield main[0], main[1]


def are_headings(cells: Mapping[int, str]) -> bool:
    """Whether these cells are surely headings, even if they do not say which are the sides."""
    if named_columns(cells):
        return True
    if len(cells) < 3:
        return False
    roles = [_understand(text).role for text in cells.values()]
    if any(roles.count(side) > 1 for side in ("front", "back", "language")):
        return False  # a word and its translation, as in "question, Frage, noun"
    if roles.count("aside") > 1:
        return len(cells) > 3
    if _have_capitals(cells):
        return len(set(roles) - {""}) > 1
    return all(roles) and len(set(roles)) > 2


def may_be_headings(cells: Mapping[int, str]) -> bool:
    """Whether cells could be headings, like "Animal, Meaning" but not "Question, Frage"."""
    texts = [re.sub(r"\s*\d+$", "", text) for text in cells.values()]
    roles = {_understand(text).role for text in texts}
    has_subject = any(_plain(text) in _SUBJECTS for text in texts)
    return (len(roles) > 1 or has_subject) and _have_capitals(cells)


def may_be_a_title(cells: Mapping[int, str]) -> bool:
    """Whether cells could be a title that splits like a card, such as "Unit 3: Animals"."""
    return _have_capitals(dict(list(cells.items())[:1])) and any(map(_TITLE.search, cells.values()))


def _have_capitals(cells: Mapping[int, str]) -> bool:
    return not any(text[0].islower() or text[0].isdigit() for text in cells.values())


def is_aside(heading: str) -> bool:
    """Whether a heading is over numbering or notes."""
    return _understand(heading).role == "aside" or heading in ("#", "№")


def likelier_sides(headings: Sequence[str]) -> tuple[str, ...]:
    """The two headings to suggest, if the words speak against the first two being the sides."""
    details = {heading for heading in headings if _understand(heading).role == "detail"}
    sides = {h for h in headings if _understand(h).role in ("front", "back", "language")}
    if details.isdisjoint(headings[:2]) and (not sides or sides.intersection(headings[:2])):
        return ()
    likely = sorted(headings, key=lambda heading: (heading in details, heading not in sides))
    return tuple(sorted(likely[:2], key=headings.index))


def same_heading(first: str, second: str) -> bool:
    return first.casefold() == second.casefold() or "" != _plain(first) == _plain(second)
