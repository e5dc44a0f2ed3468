"""Headings: what their words say, and how far a row stands out from the rows below it."""

import re
from collections.abc import Mapping, Sequence, Set
from itertools import combinations, product
from typing import NamedTuple

from puzzles_widgets.decks.reading import Row

from .columns import Column, kind_of
from .languages import languages_named, plain

# No structure tells "Front, Back" from a card, so the commonest headings are listed, by role.
# A word and its translation share a role, which is how "question, Frage" remains a card.
_WORDS = {
    "front": """
        front term question word prompt vocabulary vocab phrase expression concept keyword clue
        problem source original side1 sidea card1 carda face1 column1 columna col1 field1
        vorderseite begriff frage wort vokabel aufgabe recto terme mot anverso frente término
        pregunta palabra fronte termine domanda parola termo pergunta palavra voorkant vraag woord
        begrip pytanie słowo otázka slovo fråga ord soru kelime kata вопрос слово термин سؤال
        السؤال الكلمة 正面 问题 单词 單字 词语 表面 問題 単語 단어 질문
        szó kérdés sana kysymys cuvânt întrebare spørsmål spørgsmål riječ pitanje λέξη ερώτηση
        питання дума въпрос câuhỏi từvựng pertanyaan מילה שאלה کلمه शब्द प्रश्न คำศัพท์ คำถาม
        žodis klausimas vārds jautājums sõna küsimus beseda vprašanje paraula reč реч orð neno swali
        salita tanong perkataan soalan শব্দ প্রশ্ন لفظ""",
    "back": """
        back definition answer meaning translation response solution result explanation gloss
        description target match side2 sideb card2 cardb face2 column2 columnb col2 field2
        rückseite antwort bedeutung übersetzung lösung erklärung verso réponse traduction reverso
        dorso definición respuesta traducción significado retro definizione risposta traduzione
        definição resposta tradução achterkant antwoord vertaling betekenis definitie odpowiedź
        tłumaczenie odpověď překlad svar cevap anlam arti ответ перевод определение значение
        переклад جواب الجواب المعنى 背面 答案 释义 意思 翻译 裏面 答え 意味 뜻 의미 정답
        jelentés válasz fordítás käännös vastaus traducere răspuns översättning oversettelse
        prijevod odgovor význam preklad znaczenie çeviri μετάφραση απάντηση відповідь превод nghĩa
        jawaban תרגום תשובה معنی الترجمة अर्थ उत्तर ความหมาย คำตอบ
        vertimas atsakymas tulkojums atbilde tõlge prevod traducció resposta þýðing maana jibu
        kahulugan sagot maksud terjemahan অর্থ উত্তর مطلب""",
    "aside": """
        id no nr number index rank note tag comment remark example hint category unit lesson deck
        notiz notizen bemerkung beispiel remarque exemple nota ejemplo""",
    "detail": """
        topic theme subject week chapter section module level grade page set group difficulty
        article gender plural partofspeech pos type class sentence image picture audio sound
        frequency thema woche kapitel lektion seite artikel genus wortart aussprache semaine
        chapitre unité leçon genre tema semana unidad lección lezione unità lição unidade lekce
        lekcja rozdział hoofdstuk lecke ünite урок тема""",
    "reading": """
        pronunciation phonetic ipa pinyin romaji kana hiragana katakana furigana reading
        transliteration transcription romanization""",
    "word class": "noun verb adjective adverb infinitive nomen substantiv infinitiv verbe",
    "subject": """
        country capital city state element symbol formula name date year event person author title
        animal synonym antonym opposite abbreviation fraction decimal equation function present
        past character command acronym""",
}
_ROLES = {
    plain(word) + plural: role
    for role, words in _WORDS.items()
    for word in words.split()
    for plural in ("s", "")
}
_COUPLES = """q/a country/capital country/capitalcity state/capital element/symbol name/symbol
    key/value function/derivative event/date event/year singular/plural land/hauptstadt
    name/value text/translation input/output foreign/native fremdsprache/muttersprache"""
_REMARK = re.compile(r"(?<=\w)\s*[(\[].*")
_LONGEST = 60
_MOST_HEADINGS = 50  # that are looked at

SURE = 3
LIKELY = 1.5


class Heading(NamedTuple):
    """What a heading says. `role` is a key of `_WORDS`, "language", or empty if it is not known."""

    name: str
    role: str = ""
    languages: frozenset[str] = frozenset()
    side: str = ""
    """Whether a heading such as "German word" also says front or back."""


def understand(text: str) -> Heading:
    """The sense of "Term", and also of "Key term", "Word in Spanish" or "example_sentence"."""
    remark = _REMARK.search(text[:_LONGEST])
    text = _REMARK.sub("", text[:_LONGEST])
    name = plain(text)
    if _ROLES.get(name) == "front" and remark and (languages := languages_named(plain(remark[0]))):
        return Heading(name, "language", frozenset(languages), "front")  # "Word (EN)"
    if name in _ROLES or text in ("#", "№"):
        return Heading(name, _ROLES.get(name, "aside"))
    name = name[:2] if re.fullmatch("..[-_][A-Z]{2}", text) else name  # en-GB
    could_be_a_code = text.isascii() and not text.istitle()
    if (languages := languages_named(name)) and (could_be_a_code or len(name.encode()) > 2):
        return Heading(name, "language", frozenset(languages))
    words = [plain(word) for word in re.split(r"(?<=[a-z])(?=[A-Z])|[\s_/-]+", text)]
    if (
        " " in text or len(words) == 1
    ):  # where "en" and "de" are words, as they are not in "word_en"
        words = [word for word in words if len(word) > 2 or word in _ROLES]
    roles = [_ROLES.get(word) or ("language" if languages_named(word) else "") for word in words]
    if not any(roles) or roles.count("") > 1 or text.endswith(("?", ".", "!")):
        return Heading(name)
    if minor := next((role for role in ("aside", "detail", "reading") if role in roles), None):
        return Heading(name, minor)
    side = next((role for role in reversed(roles) if role not in ("", "language")), "")
    if "language" in roles:
        languages = languages_named(words[roles.index("language")])
        return Heading(name, "language", frozenset(languages), side)
    return Heading(name, side)


def named_columns(cells: Mapping[int, str]) -> tuple[int, int] | None:
    """The front's and the back's columns, if these cells are headings that name them."""
    headings = {at: understand(text) for at, text in list(cells.items())[:_MOST_HEADINGS]}

    def headed(role: str) -> list[int]:
        columns = (at for at, heading in headings.items() if heading.role == role)
        return sorted(columns, key=lambda at: role not in headings[at].name)

    fronts = headed("front")
    backs = headed("back")
    languages = headed("language")
    pairs = [(a, b, headings[a], headings[b]) for a, b in combinations(headings, 2)]
    couples = [set(couple.split("/")) for couple in _COUPLES.split()]
    namings = [
        *product(fronts, backs),
        *((a, b) for a, b, one, other in pairs if _are_two_languages(one, other)),
        *((a, b) for a, b, one, other in pairs if (one.side, other.side) == ("front", "back")),
        *product(fronts, languages),
        *product(languages, backs),
        *((a, b) for a, b, one, other in pairs if {one.name, other.name} in couples),
        *product(headed("word class"), languages + backs),
    ]
    return namings[0] if namings else None


def _are_two_languages(one: Heading, other: Heading) -> bool:
    """Whether both are names or both codes. One language twice, "Deutsch, German", is a card."""
    are_alike = (len(one.name.encode()) == 2) == (len(other.name.encode()) == 2)
    return are_alike and _differ(one.languages, other.languages)


def _differ(one: Set[str], other: Set[str]) -> bool:
    return bool(one and other) and one.isdisjoint(other)


def points_as_headings(row: Row, below: Sequence[Row]) -> float:
    """The evidence that a row holds headings: from 0 for none, over `LIKELY`, to `SURE`."""
    cells = dict(list(row.cells.items())[:_MOST_HEADINGS])
    cards = [other for other in below if other.cells != row.cells]
    columns = [Column(at, cards) for at in cells]
    are_codes = all(len(text) == 2 for text in cells.values()) and "en" not in cells.values()
    if are_codes and cards and all(column.length < 4 for column in columns):
        return 0  # "it, es" among other short words
    has_capitals = not any(text[0].islower() for text in cells.values())
    for_words = _points_for_words(cells, has_capitals)
    if len(below) < 2:
        return for_words
    is_over_an_index = 1 not in cells and Column(1, below).kind == "count"  # as in a data frame
    signs = [
        *(_contrast(cells[column.at], column, has_capitals) for column in columns),
        SURE if is_over_an_index else 0,
        LIKELY if row.is_bold and not below[0].is_bold else 0,
        LIKELY if is_section(row) and not any(map(is_section, below[:2])) else 0,
        below[0].follows_a_gap and not any(other.follows_a_gap for other in below[1:]),
        len(below) - len(cards) > 1,  # it comes again, as on each page
    ]
    # A translator's export starts every card with its languages.
    is_named = for_words == SURE and not any(c.has_often(cells[c.at]) for c in columns)
    return max(for_words + sum(signs), LIKELY if is_named else 0)


def _points_for_words(cells: Mapping[int, str], has_capitals: bool) -> float:
    if named_columns(cells):
        return SURE
    headings = [understand(text) for text in cells.values()]
    longest = (plain(max(text[:_LONGEST].split(), key=len)) for text in cells.values())
    stems = [languages_named(word, loosely=True) for word in longest]
    names = [heading.name for heading in headings]
    are_numbered = names[0].endswith("1") and names[1] == names[0][:-1] + "2" != "2"  # L1, L2
    if are_numbered or any(_differ(*two) for two in combinations(stems, 2)):
        return LIKELY
    # These roles are listed in English only, so two of their words cannot be translations.
    senses = [h.name if h.role in ("subject", "reading") else h.role for h in headings]
    if len(cells) < 4 and senses[0] == senses[1] != "":
        return -LIKELY  # a word and its translation
    known = len(set(filter(None, senses))) + (has_capitals and len(cells) > 2 and "aside" in senses)
    return 0.75 * known if has_capitals or known > 1 or len(cells) > 2 else 0


def _contrast(text: str, column: Column, has_capitals: bool) -> float:
    """The points for a cell that is unlike its column, or against one that is just like it."""
    kind = kind_of(text)
    if len(text) > _LONGEST or text.count(" ") > 4 or text.endswith(("?", "!", "。")):
        return -1
    if not kind.isupper():  # it is not made of words
        return -LIKELY if column.kind in (kind, "count") else 0
    if column.kind == "count":
        return SURE
    if column.has_often(text):
        return -LIKELY
    if len(column.cells) < 3:
        return 0
    if kind not in column.kinds and column.kind:
        return LIKELY if column.kinds[column.kind] == len(column.cells) else 1
    is_capital = has_capitals and text[0].isupper() and column.capitals < 0.1
    is_brief = len(text.split()) < 3 and min(map(len, column.cells)) > 2 * len(text)
    if column.repeats > 0.6:
        return 1
    return 0.75 if is_capital or (is_brief and has_capitals) else 0


def is_section(row: Row) -> bool:
    """Whether a row starts with the likes of "Unit 3"."""
    found = re.fullmatch(r"\W*(\w+) \d+", next(iter(row.cells.values()))[:_LONGEST])
    return (
        len(row.cells) == 2
        and found is not None
        and _ROLES.get(plain(found[1])) in ("aside", "detail")
    )


def same_heading(first: str, second: str) -> bool:
    names = [plain(_REMARK.sub("", text[:_LONGEST])) for text in (first, second)]
    return first.casefold() == second.casefold() or "" != names[0] == names[1]
