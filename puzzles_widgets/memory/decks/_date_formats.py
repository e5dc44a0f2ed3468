"""Dates and times as a spreadsheet's format code shows them, with names in English."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

DATE_CODE = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]", re.IGNORECASE)

_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}


def format_date(
    days: float, tokens: Sequence[str], epoch: datetime, literal: Callable[[str], str]
) -> str:
    if days < 0:
        raise ValueError("A spreadsheet shows no date before its epoch.")
    codes = [token.lower() for token in tokens]
    places = codes.count("0") if any(code[0] == "s" for code in codes) else 0
    seconds, part = divmod(round(days * 86_400 * 10**places), 10**places)
    # Spreadsheets count a 29 February 1900, which never was.
    moment = epoch + timedelta(days=1 <= days < 60 and epoch.year < 1904, seconds=seconds)
    twelve_hours = "am/pm" in codes or "a/p" in codes
    decimals = iter(f"{part:0{places}}" if places else "")
    pieces = []
    for index, (token, code) in enumerate(zip(tokens, codes, strict=True)):
        if code in ("am/pm", "a/p"):
            pieces.append(token.split("/")[moment.hour >= 12])
        elif not DATE_CODE.fullmatch(code):
            pieces.append(next(decimals, "0") if code == "0" else literal(token))
        elif code[0] == "[":
            pieces.append(f"{seconds // _SECONDS_IN[code[1]]:0{len(code) - 2}}")
        else:
            pieces.append(_field(moment, code, _means_minutes(codes, index), twelve_hours))
    return "".join(pieces).strip()


def _means_minutes(codes: Sequence[str], index: int) -> bool:
    """An m is minutes after hours or before seconds, and otherwise the month."""
    before, after = (
        [code.strip("[")[0] for code in side if DATE_CODE.fullmatch(code)]
        for side in (codes[:index], codes[index + 1 :])
    )
    return before[-1:] == ["h"] or after[:1] == ["s"]


def _field(moment: datetime, code: str, is_minutes: bool, twelve_hours: bool) -> str:
    letter, length = code[0], len(code)
    if letter == "y":
        return str(moment.year) if length > 2 else f"{moment.year % 100:02}"
    if letter in "md" and length > 2:
        names, index = (_MONTHS, moment.month - 1) if letter == "m" else (_DAYS, moment.weekday())
        return names.split()[index][: {3: 3, 5: 1}.get(length)]
    number = {
        "d": moment.day,
        "m": moment.minute if is_minutes else moment.month,
        "h": (moment.hour - 1) % 12 + 1 if twelve_hours else moment.hour,
        "s": moment.second,
    }[letter]
    return f"{number:0{min(length, 2)}}"
