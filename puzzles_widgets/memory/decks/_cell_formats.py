"""A spreadsheet's format codes, which show a cell's number as an amount, a date or a time."""

import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.',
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
# These two stand for the reader's own short date, which a file does not record.
_LOCAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)

_Tokens = tuple[str, ...]


def format_number(number: float, code: str, epoch: datetime) -> str:
    """The number as the code shows it. Raises ValueError for a code that it cannot follow."""
    tokens, sign = _section_for(number, _sections(_LOCAL_DATES.get(code, code)))
    if any(
        token.lower().startswith(("[dbnum", "[natnum")) or token in "bBeEgG" for token in tokens
    ):
        raise ValueError(f"{code} uses other numerals or another calendar.")
    if any(map(_DATE_CODE.fullmatch, tokens)):
        return _format_date(number, tokens, epoch)
    value = Decimal(f"{abs(number):.15g}") * 100 ** tokens.count("%")
    if not any(token in _PADDING for token in tokens):
        general = ("general", "@")
        text = "".join(_general(value) if t.lower() in general else _literal(t) for t in tokens)
    elif re.search(r"[0#?]/[\d#?]", "".join(token[0] for token in tokens)):
        text = _fraction(value, tokens)
    elif exponents := [i for i, token in enumerate(tokens) if token.lower() in ("e+", "e-")]:
        text = _scientific(value, tokens, exponents[0])
    else:
        text = _decimal(value, tokens)
    return (sign if re.search("[1-9]", text) else "") + text.strip()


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
        value, tokens = value / 1000, tokens[: slots[-1] + 1] + tokens[slots[-1] + 2 :]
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
        tokens, slots = (*tokens[: slots[0]], "#", *tokens[slots[-1] + 1 :]), slots[:1]
    pieces = [_literal(token) for token in tokens]
    for index in reversed(slots):
        taken = digits if index == slots[0] else digits[-1:]
        pieces[index], digits = taken or _PADDING[tokens[index]], digits[:-1]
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
        top, bottom = int(_rounded(value * int(found[2]), 0)), int(found[2])
    text = f"{top}/{bottom}"
    if found[1]:  # a mixed number
        whole, top = divmod(top, bottom)
        text = f"{whole or ''} {top}/{bottom}".strip() if top else str(whole)
    before, after = tokens[: found.start()], tokens[found.end() :]
    return "".join([*map(_literal, before), text, *map(_literal, after)])


# Dates and times, with names in English

_DATE_CODE = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]", re.IGNORECASE)

_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}


def _format_date(days: float, tokens: _Tokens, epoch: datetime) -> str:
    if days < 0:
        raise ValueError("A spreadsheet shows no date before its epoch.")
    codes = [token.lower() for token in tokens]
    precision = codes.count("0") if any(code[0] == "s" for code in codes) else 0
    seconds, part = divmod(round(days * 86_400 * 10**precision), 10**precision)
    # Spreadsheets count a 29 February 1900, which never was.
    when = epoch + timedelta(days=1 <= days < 60 and epoch.year < 1904, seconds=seconds)
    twelve_hours = "am/pm" in codes or "a/p" in codes
    decimals = iter(f"{part:0{precision}}" if precision else "")
    pieces = []
    for index, (token, code) in enumerate(zip(tokens, codes, strict=True)):
        if code in ("am/pm", "a/p"):
            pieces.append(token.split("/")[when.hour >= 12])
        elif not _DATE_CODE.fullmatch(code):
            pieces.append(next(decimals, "0") if code == "0" else _literal(token))
        elif code[0] == "[":
            pieces.append(f"{seconds // _SECONDS_IN[code[1]]:0{len(code) - 2}}")
        else:
            pieces.append(_field(when, code, _means_minutes(codes, index), twelve_hours))
    return "".join(pieces).strip()


def _means_minutes(codes: list[str], index: int) -> bool:
    """Whether an m is minutes, as it is after hours or before seconds, and not the month."""
    before, after = (
        [code.strip("[")[0] for code in side if _DATE_CODE.fullmatch(code)]
        for side in (codes[:index], codes[index + 1 :])
    )
    return before[-1:] == ["h"] or after[:1] == ["s"]


def _field(when: datetime, code: str, is_minutes: bool, twelve_hours: bool) -> str:
    letter, length = code[0], len(code)
    if letter == "y":
        return str(when.year) if length > 2 else f"{when.year % 100:02}"
    if letter in "md" and length > 2:
        names, index = (_MONTHS, when.month - 1) if letter == "m" else (_DAYS, when.weekday())
        return names.split()[index][: {3: 3, 5: 1}.get(length)]
    number = {
        "d": when.day,
        "m": when.minute if is_minutes else when.month,
        "h": (when.hour - 1) % 12 + 1 if twelve_hours else when.hour,
        "s": when.second,
    }[letter]
    return f"{number:0{min(length, 2)}}"
