"""A spreadsheet's format codes, which show a cell's number as an amount, a date or a time."""

import locale
import operator
import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|上午/下午|e[+-](?=[0#?])|b[12]'
    r"|y+|m+|d+|h+|s+|g+|e+|b+|a{3,}|.",
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[\d.]+)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_PADDING = {"0": "0", "#": "", "?": ""}
_LOCALE = re.compile(r"\[\$[^-]*-([^\]]+)\]")
_ZEROS = "00٠۰०০੦૦୦௦౦೦൦๐໐༠၀"  # by the number of their script in a locale's tag
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)

_Tokens = tuple[str, ...]

# A file gives a built-in format only as a number. These are the ones that openpyxl lacks or has
# wrong, and the reader's own short date, which a file does not record.
_BUILT_IN = {
    14: "yyyy-mm-dd",
    22: "yyyy-mm-dd h:mm",
    44: '"$"#,##0.00;"$"(#,##0.00);"$"-',
    47: "mm:ss.0",
}
# These differ by country. Each row has the formats in Japan, Korea, China and Taiwan.
EAST_ASIAN_CHARSETS = {128: "ja", 129: "ko", 134: "zh-CN", 136: "zh-TW"}
_EAST_ASIAN = {
    (27, 36, 50, 57): "[$-411]ge.m.d|yyyy年 mm月 dd日|yyyy年m月|[$-404]e/m/d",
    (28, 29, 51, 54, 58): "[$-411]ggge年m月d日|mm-dd|m月d日|[$-404]e年m月d日",
    (30,): "m/d/yy|mm-dd-yy|m-d-yy|m/d/yy",
    (31,): "yyyy年m月d日|yyyy년 mm월 dd일|yyyy年m月d日|yyyy年m月d日",
    (32,): "h時mm分|h시 mm분|h时mm分|hh時mm分",
    (33,): "h時mm分ss秒|h시 mm분 ss초|h时mm分ss秒|hh時mm分ss秒",
    (34, 55): "yyyy年m月|yyyy-mm-dd|上午/下午h时mm分|上午/下午hh時mm分",
    (35, 56): "m月d日|yyyy-mm-dd|上午/下午h时mm分ss秒|上午/下午hh時mm分ss秒",
    (52,): "yyyy年m月|yyyy-mm-dd|yyyy年m月|上午/下午hh時mm分",
    (53,): "m月d日|yyyy-mm-dd|m月d日|上午/下午hh時mm分ss秒",
}


class _Locale(NamedTuple):
    """What a tag such as [$-40C], [$-107041E] or [$-fr-FR] says."""

    name: str = "en"
    calendar: int = 0
    numerals: int = 0

    @classmethod
    def of(cls, tokens: _Tokens) -> "_Locale":
        tags = [found[1] for token in tokens if (found := _LOCALE.fullmatch(token))]
        if not tags or tags[0].startswith("x-"):  # the reader's own, which is not recorded
            return cls()
        name, _, flags = tags[0].partition(",")
        if not re.fullmatch("(?![a-z]{2,3}$)[0-9A-Fa-f]{1,8}", name):
            numerals, calendar = divmod(int(flags or "0", 16), 256)
            return cls(name.partition("-x-")[0].replace("-", "_"), calendar & 0x7F, numerals)
        numerals, calendar, *_ = int(name, 16).to_bytes(4, "big")
        return cls(_locale_name(int(name, 16) & 0xFFFF), calendar & 0x7F, numerals)


def _locale_name(number: int) -> str:
    """A Windows locale's name. The low ten bits of its number are its language, or 0 for none."""
    if number & 0x3FF == 0x1A:  # which three languages share
        others = {0x04: "hr", 0x10: "hr", 0x14: "bs", 0x20: "bs_Cyrl"}
        return others.get(number >> 8, "sr" if number >> 8 in (12, 28, 40, 48) else "sr_Latn")
    names = locale.windows_locale | {0x400: "en"}
    return names.get(number) or names.get(0x400 | number & 0x3FF, "?")


def format_code(number: int, stored: str, charset: int) -> str:
    """A format's code, given its number and openpyxl's code, in one East Asian country."""
    for numbers, codes in _EAST_ASIAN.items():
        if number in numbers:
            return codes.split("|")[list(EAST_ASIAN_CHARSETS).index(charset)]
    if 59 <= number <= 81:  # in Thai numerals
        return "[NatNum1]General"
    if "aaa" in stored and not _LOCALE.search(stored):  # a weekday, in the country's language
        return f"[$-{EAST_ASIAN_CHARSETS[charset]}]{stored}"
    return _BUILT_IN.get(number, stored)


def format_number(number: float, code: str, epoch: datetime) -> str:
    """The number as the code shows it. Raises ValueError for a code that it cannot follow."""
    tokens, sign = _section_for(number, _sections(code))
    place = _Locale.of(tokens)
    has_other_numerals = any(token.lower().startswith(("[dbnum", "[natnum")) for token in tokens)
    if has_other_numerals or place.numerals >= len(_ZEROS):
        raise ValueError(f"{code} uses other numerals.")
    is_a_date = any(map(_DATE_CODE.fullmatch, tokens))
    text = _date(number, tokens, epoch, place) if is_a_date else _amount(number, tokens)
    text = (sign if re.search("[1-9]", text) else "") + text.strip()
    return text.translate({ord(str(n)): ord(_ZEROS[place.numerals]) + n for n in range(10)})


def _amount(number: float, tokens: _Tokens) -> str:
    value = Decimal(f"{abs(number):.15g}") * 100 ** tokens.count("%")
    if not any(token in _PADDING for token in tokens):
        general = ("general", "@")
        return "".join(_general(value) if t.lower() in general else _literal(t) for t in tokens)
    if re.search(r"[0#?]/[\d#?]", "".join(token[0] for token in tokens)):
        return _fraction(value, tokens)
    if exponents := [i for i, token in enumerate(tokens) if token.lower() in ("e+", "e-")]:
        return _scientific(value, tokens, exponents[0])
    return _decimal(value, tokens)


def is_day_and_month(code: str) -> bool:
    """Whether this is a format that a spreadsheet picks when it takes 1/2 or 3-4 for a date."""
    return re.sub(r"\[[^\]]*\]|[^a-z]", "", code.lower()) in ("dmmm", "ddmmm", "mmmd", "md", "dm")


@lru_cache(maxsize=256)
def _sections(code: str) -> tuple[_Tokens, ...]:
    if len(code) > 255:
        raise ValueError("A format code has at most 255 characters.")
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if len(sections) > 1 and "@" in sections[-1]:  # the section for text
        sections.pop()
    return tuple(map(tuple, sections))


def _section_for(number: float, sections: tuple[_Tokens, ...]) -> tuple[_Tokens, str]:
    """The part of the code that applies, and the minus sign if that part does not show its own."""
    sign = "-" if number < 0 else ""
    conditions = [next(filter(None, map(_CONDITION.match, tokens)), None) for tokens in sections]
    if any(conditions):
        for tokens, condition in zip(sections, conditions, strict=True):
            if not condition or _COMPARISONS[condition[1]](number, float(condition[2])):
                return tokens, "" if "-" in tokens or "(" in tokens else sign
        raise ValueError("No part of the format applies.")
    if number < 0 and len(sections) > 1:
        return sections[1], ""
    return sections[2 if number == 0 and len(sections) > 2 else 0], sign


def _literal(token: str) -> str:
    match token[0]:
        case '"':
            return token[1:-1]
        case "\\":
            return token[1:]
        case "[":  # a currency such as [$€-407]; otherwise a colour or a condition
            return token[2:-1].partition("-")[0] if token[1:2] == "$" else ""
        case "_" | "*":  # padding
            return ""
    return token


def _general(value: Decimal) -> str:
    if value == value.to_integral_value() and value < 10**15:
        return str(int(value))
    if Decimal("1e-9") <= value < 10**11:
        return f"{Decimal(f'{value:.10g}').normalize():f}"
    mantissa, exponent = f"{float(value):.5E}".split("E")
    return f"{mantissa.rstrip('0').rstrip('.')}E{exponent}"


def _rounded(value: Decimal, precision: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-precision), context=_ROUNDING)


def _decimal(value: Decimal, tokens: _Tokens) -> str:
    slots = [index for index, token in enumerate(tokens) if token in _PADDING]
    point = tokens.index(".") if "." in tokens[: slots[-1] + 2] else len(tokens)
    grouped = "," in tokens[slots[0] : min(point, slots[-1])]
    while tokens[slots[-1] + 1 : slots[-1] + 2] == (",",):  # a trailing comma counts thousands
        value /= 1000
        tokens = tokens[: slots[-1] + 1] + tokens[slots[-1] + 2 :]
    precision = sum(index > point for index in slots)
    whole, _, decimals = f"{_rounded(value, precision):f}".partition(".")
    digits = iter(decimals.rstrip("0"))
    after = (next(digits, _PADDING[t]) if t in _PADDING else _literal(t) for t in tokens[point:])
    return _whole(whole.lstrip("0"), tokens[:point], grouped) + "".join(after)


def _whole(digits: str, tokens: _Tokens, grouped: bool = False) -> str:
    """Fill the slots from the right. The leftmost takes whatever is left over."""
    slots = [index for index, token in enumerate(tokens) if token in _PADDING]
    if not slots:
        return "".join(map(_literal, tokens)) + digits
    if grouped:
        digits = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", digits.zfill(tokens.count("0")))
        tokens = (*tokens[: slots[0]], "#", *tokens[slots[-1] + 1 :])
        slots = slots[:1]
    pieces = [_literal(token) for token in tokens]
    for index in reversed(slots):
        taken = digits if index == slots[0] else digits[-1:]
        pieces[index] = taken or _PADDING[tokens[index]]
        digits = digits[:-1]
    return "".join(pieces)


def _scientific(value: Decimal, tokens: _Tokens, mark: int) -> str:
    mantissa = tokens[:mark]
    point = mantissa.index(".") if "." in mantissa else mark
    step = max(1, sum(token in _PADDING for token in mantissa[:point]))
    precision = sum(token in _PADDING for token in mantissa[point:])
    exponent = value.adjusted() // step * step if value else 0
    if _rounded(value.scaleb(-exponent), precision) >= 10**step:
        exponent += step
    sign = "-" if exponent < 0 else tokens[mark][1].strip("-")
    power = _whole(str(abs(exponent)), tokens[mark + 1 :])
    return f"{_decimal(value.scaleb(-exponent), mantissa)}{tokens[mark][0]}{sign}{power}"


def _fraction(value: Decimal, tokens: _Tokens) -> str:
    shape = "".join(" " if token in ("\\ ", '" "') else token[0] for token in tokens)
    found = re.search(r"([0#?,]+ +)?[0#?]+/([1-9]\d*|[0#?]+)", shape)
    if not found:
        raise ValueError("This is not a fraction's format.")
    if found[2][0] in _PADDING:
        top, bottom = Fraction(value).limit_denominator(10 ** len(found[2]) - 1).as_integer_ratio()
    else:
        top = int(_rounded(value * int(found[2]), 0))
        bottom = int(found[2])
    text = f"{top}/{bottom}"
    if found[1]:  # a mixed number
        whole, top = divmod(top, bottom)
        text = f"{whole or ''} {top}/{bottom}".strip() if top else str(whole)
    before = tokens[: found.start()]
    after = tokens[found.end() :]
    return "".join([*map(_literal, before), text, *map(_literal, after)])


# Dates and times

_DATE_CODE = re.compile(r"y+|m+|d+|h+|s+|g+|e+|b+|a{3,}|\[(?:h+|m+|s+)\]", re.IGNORECASE)
_HALVES_OF_THE_DAY = ("am/pm", "a/p", "上午/下午")
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_GREGORIAN = (0, 1, 2, 9, 10, 11, 12)
_BUDDHIST = 7
_JAPANESE_ERAS = {
    date(2019, 5, 1): ("R", "令", "令和"),
    date(1989, 1, 8): ("H", "平", "平成"),
    date(1926, 12, 25): ("S", "昭", "昭和"),
    date(1912, 7, 30): ("T", "大", "大正"),
    date(1868, 1, 1): ("M", "明", "明治"),
}


def _date(days: float, tokens: _Tokens, epoch: datetime, place: _Locale) -> str:
    codes = [token.lower() for token in tokens]
    fields = [code for code in codes if _DATE_CODE.fullmatch(code)]
    if days < 0 and not any(code[0] == "[" for code in fields):
        raise ValueError("A spreadsheet shows no date before its epoch.")
    if "b2" in codes or place.calendar not in (*_GREGORIAN, _BUDDHIST):
        raise ValueError("The format uses another calendar.")
    precision = codes.count("0") if any("s" in code for code in fields) else 0
    seconds, part = divmod(round(abs(days) * 86_400 * 10**precision), 10**precision)
    # Spreadsheets count a 29 February 1900, which never was.
    when = epoch + timedelta(days=1 <= days < 60 and epoch.year < 1904, seconds=seconds)
    decimals = iter(f"{part:0{precision}}" if precision else "")

    def shown(index: int, code: str) -> str:
        if code == "am/pm" and not place.name.startswith("en"):
            periods = _names(place.name).day_periods["format"]["abbreviated"]
            return str(periods["pm" if when.hour >= 12 else "am"])
        if code in _HALVES_OF_THE_DAY:
            return tokens[index].split("/")[when.hour >= 12]
        if code not in fields:
            if code == "0":
                return next(decimals, "0")
            return "" if code == "b1" else _literal(tokens[index])
        if code[0] == "[":
            return f"{seconds // _SECONDS_IN[code[1]]:0{len(code) - 2}}"
        if code[0] in "ybge":
            return _year(when.date(), code, place)
        if code[0] in "mda" and len(code) > 2:
            return _name(when, code, place.name, "d" in fields or "dd" in fields)
        twelve_hours = any(half in codes for half in _HALVES_OF_THE_DAY)
        number = {
            "d": when.day,
            "m": when.minute if _means_minutes(codes, index) else when.month,
            "h": (when.hour - 1) % 12 + 1 if twelve_hours else when.hour,
            "s": when.second,
        }[code[0]]
        return f"{number:0{min(len(code), 2)}}"

    return "".join(shown(index, code) for index, code in enumerate(codes))


def _means_minutes(codes: list[str], index: int) -> bool:
    """Whether an m is minutes, as it is after hours or before seconds, and not the month."""
    before, after = (
        [code.strip("[")[0] for code in side if _DATE_CODE.fullmatch(code)]
        for side in (codes[:index], codes[index + 1 :])
    )
    return before[-1:] == ["h"] or after[:1] == ["s"]


def _year(day: date, code: str, place: _Locale) -> str:
    """A year: y is the calendar's, b the Buddhist one, and e that of the era, which g names."""
    if code[0] in "yb":
        year = day.year
        if code[0] == "b" or place.calendar == _BUDDHIST:
            year += 543
        return str(year) if len(code) > 2 else f"{year % 100:02}"
    if place.name.startswith("ja"):
        start, names = next(era for era in _JAPANESE_ERAS.items() if era[0] <= day)
    elif place.name == "zh_TW":
        start = date(1912, 1, 1)
        names = ("民國", "民國", "中華民國")
    else:
        start = date.min
        names = ("", "", "")
    if code[0] == "g":
        return names[min(len(code), 3) - 1]
    return f"{day.year - start.year + 1:0{min(len(code), 2)}}"


def _name(when: datetime, code: str, language: str, follows_a_day: bool) -> str:
    """A month's name or a weekday's. Many languages inflect a month after its day."""
    names = _names(language)
    width = "abbreviated" if len(code) == 3 else "wide"
    if code[0] != "m":
        return str(names.days["stand-alone"][width][when.weekday()])
    month = str(names.months["format" if follows_a_day else "stand-alone"][width][when.month])
    return month[0] if len(code) == 5 else month


@lru_cache(maxsize=32)
def _names(language: str) -> Any:
    from babel import Locale, UnknownLocaleError

    # Spreadsheets have the same English names everywhere.
    for name in ("en",) if language.startswith("en") else (language, language.partition("_")[0]):
        with suppress(UnknownLocaleError):
            return Locale.parse(name)
    raise ValueError(f"The months of {language} are unknown.")
