"""The words that people head columns and label sides with."""

import unicodedata


def plain(text: str) -> str:
    """Without case, accents, spacing or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def role_of(word: str) -> str:
    """What a word says of the cells under it: a key of `_WORDS`, or nothing.

    >>> role_of("Rückseite:"), role_of("ladder")
    ('back', '')
    """
    return _ROLES.get(plain(word), "")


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
        frequency thema woche kapitel lektion seite artikel genus wortart semaine
        chapitre unité leçon genre tema semana unidad lección lezione unità lição unidade lekce
        lekcja rozdział hoofdstuk lecke ünite урок тема""",
    "reading": """
        pronunciation phonetic ipa pinyin romaji kana hiragana katakana furigana reading
        transliteration transcription romanization aussprache prononciation pronunciación pronuncia
        uitspraak wymowa výslovnost okunuşu произношение транскрипция 拼音 音标 発音 読み 발음""",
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
