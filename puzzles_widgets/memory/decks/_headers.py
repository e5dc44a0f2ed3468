"""Recognising a row of column headings."""

import re
import unicodedata
from collections.abc import Mapping


def _plain(heading: str) -> str:
    """Without case, accents, spacing, punctuation or a remark in brackets."""
    heading = re.sub(r"(?<=\w)\s*[(\[].*", "", heading[:60])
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
    chinese/chinesisch/chinois/chino/mandarin/中文 japanese/japanisch/japonais/日本語
    korean/한국어 arabic/arabisch/arabe/العربية hebrew/עברית greek/griechisch/ελληνικά
    polish/polnisch/polski turkish/türkisch/türkçe swedish/svenska danish/dansk
    norwegian/norsk finnish/suomi czech/čeština ukrainian/українська hungarian/magyar
    hindi thai vietnamese indonesian persian/farsi welsh/cymraeg irish/gaeilge swahili
"""
_LANGUAGES = {_plain(name): names for names in _LANGUAGE_NAMES.split() for name in names.split("/")}
_ASIDES = _words("id no nr number index note tag comment example hint category unit lesson deck")


def named_columns(cells: Mapping[int, str]) -> tuple[int, int] | None:
    """The front's and the back's columns, if these cells are headings that name them."""
    names = {column: _plain(text) for column, text in cells.items()}
    fronts = [column for column, name in names.items() if name in _FRONTS]
    backs = [column for column, name in names.items() if name in _BACKS]
    if fronts and backs:
        return _best(fronts, names, "front"), _best(backs, names, "back")
    main = [column for column, name in names.items() if name and name not in _ASIDES]
    if len(main) < 2:
        return None
    front, back = main[:2]
    if _name_two_sides(names[front], names[back]):
        return front, back
    return (front, back) if sum(name in _ASIDES for name in names.values()) > 1 else None


def is_aside(heading: str) -> bool:
    """Whether a heading is over numbering or notes."""
    return _plain(heading) in _ASIDES or heading in ("#", "№")


def _best(columns: list[int], names: Mapping[int, str], word: str) -> int:
    return next((column for column in columns if word in names[column]), columns[0])


def _name_two_sides(front: str, back: str) -> bool:
    first, second = _language(front), _language(back)
    if first and second:
        return first != second  # "Deutsch, German" is a card
    return bool((first and back in _BACKS) or (second and front in _FRONTS)) or any(
        {front, back} == set(couple.split("/")) for couple in _COUPLES.split()
    )


def _language(name: str) -> str | None:
    return _LANGUAGES.get(re.sub("(word|term|phrase|translation|meaning)s?$", "", name))


def same_heading(first: str, second: str) -> bool:
    return first.casefold() == second.casefold() or "" != _plain(first) == _plain(second)
