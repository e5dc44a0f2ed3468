"""A spreadsheet's format codes, which show a cell's number as an amount, a date or a time."""

import locale
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|e[+-](?=[0#?])|y+|m+|d+|h+|s+|.',
    re.IGNORECASE | re.DOTALL,
)
# Conditions, other numerals, other calendars and their eras
_UNKNOWN = re.compile(r"(?i)\[(?:[<=>]|dbnum|natnum|\$[^-]*-(?!00)[\da-f]{5}).*|[abeg上]")
_DATE_CODE = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]", re.IGNORECASE)
_LANGUAGE = re.compile(r"\[\$[^-]*-(?:([a-z]{2,3})\b|([\dA-F]+)\])")
_PADDING = {"0": "0", "#": "", "?": ""}
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)

# A file gives a built-in format only as a number. These are the ones that openpyxl lacks or has
# wrong, and the reader's own short date, which a file does not record.
BUILT_IN = {
    **dict.fromkeys([14, *range(27, 37), *range(50, 59)], "yyyy-mm-dd"),
    **dict.fromkeys(range(59, 82), "[NatNum1]General"),
    **{31: "yyyy年m月d日", 32: "h:mm", 33: "h:mm:ss", 56: "m月d日", 58: "m月d日"},
    **{22: "yyyy-mm-dd h:mm", 44: '"$"#,##0.00;"$"(#,##0.00);"$"-', 47: "mm:ss.0"},
}

_Tokens = tuple[str, ...]


def format_number(number: float, code: str, epoch: datetime) -> str:
    """The number as the code shows it. Raises ValueError for a code that it cannot follow."""
    positive, *others = _sections(code)
    tokens = positive
    sign = "-" if number < 0 and not others else ""
    if number < 0 and others:
        tokens = others[0]
    elif number == 0 and others[1:]:
        tokens = others[1]
    is_a_date = any(map(_DATE_CODE.fullmatch, tokens))
    text = _date(number, tokens, epoch) if is_a_date else _amount(number, tokens)
    return (sign if re.search("[1-9]", text) else "") + text.strip()


def is_day_and_month(code: str) -> bool:
    """Whether this is a format that a spreadsheet picks when it takes 1/2 or 3-4 for a date."""
    return re.sub(r"\[[^\]]*\]|[^a-z]", "", code.lower()) in ("dmmm", "ddmmm", "mmmd", "md", "dm")


@lru_cache(maxsize=256)
def _sections(code: str) -> tuple[_Tokens, ...]:
    """The parts of a code for positive numbers, and any for negative ones and for zero."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:255] or "General"):
        if _UNKNOWN.fullmatch(token):
            raise ValueError(f"{token} is not understood.")
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if len(sections) > 1 and "@" in sections[-1]:  # the section for text
        sections.pop()
    return tuple(map(tuple, sections))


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


def _date(days: float, tokens: _Tokens, epoch: datetime) -> str:
    codes = [token.lower() for token in tokens]
    fields = [code for code in codes if _DATE_CODE.fullmatch(code)]
    if days < 0 and not any(code[0] == "[" for code in fields):
        raise ValueError("A spreadsheet shows no date before its epoch.")
    precision = codes.count("0") if any("s" in code for code in fields) else 0
    seconds, part = divmod(round(abs(days) * 86_400 * 10**precision), 10**precision)
    # Spreadsheets count a 29 February 1900, which never was.
    when = epoch + timedelta(days=1 <= days < 60 and epoch.year < 1904, seconds=seconds)
    decimals = iter(f"{part:0{precision}}" if precision else "")

    def shown(index: int, code: str) -> str:
        if code == "am/pm":
            return tokens[index].split("/")[when.hour >= 12]
        if code not in fields:
            return next(decimals, "0") if code == "0" else _literal(tokens[index])
        if code[0] == "[":
            return f"{seconds // _SECONDS_IN[code[1]]:0{len(code) - 2}}"
        if code[0] == "y":
            return str(when.year) if len(code) > 2 else f"{when.year % 100:02}"
        if code[0] in "md" and len(code) > 2:
            return _name(when, code, _language(tokens), "d" in fields or "dd" in fields)
        number = {
            "d": when.day,
            "m": when.minute if _means_minutes(codes, index) else when.month,
            "h": (when.hour - 1) % 12 + 1 if "am/pm" in codes else when.hour,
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


def _name(when: datetime, code: str, names: Any, follows_a_day: bool) -> str:
    """A month's name or a weekday's. Many languages inflect a month after its day."""
    width = "abbreviated" if len(code) == 3 else "wide"
    if code[0] == "d":
        return str(names.days["stand-alone"][width][when.weekday()])
    return str(names.months["format" if follows_a_day else "stand-alone"][width][when.month])


@lru_cache(maxsize=32)
def _language(tokens: _Tokens) -> Any:
    """The language of a tag such as [$-40C] or [$-fr-FR], or else English."""
    from babel import Locale, UnknownLocaleError

    name = "en"
    if tag := _LANGUAGE.search("".join(tokens)):
        number = int(tag[2] or "0", 16) & 0x3FF  # The other bits are the country.
        name = tag[1] or locale.windows_locale.get(0x400 | number, "?" if number else "en")
    try:
        return Locale(name.partition("_")[0])
    except UnknownLocaleError as error:
        raise ValueError(f"The months of {name} are unknown.") from error
