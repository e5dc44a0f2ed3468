"""A formula's tokens, and the macros that rewrite them."""

import re
import unicodedata

from .vocabulary import MACROS, WITH_OPTIONS

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_JOINED = "\u0900-\u109f\u1780-\u17ff"  # scripts whose letters change shape
_TOKEN = re.compile(
    rf"""\\[a-zA-Z]+ | \\. | \#\d | \s+
    | [{_RIGHT_TO_LEFT}](?:[{_RIGHT_TO_LEFT}\u200c\u200d ]*[{_RIGHT_TO_LEFT}])?
    | [{_JOINED}][{_JOINED}\u200c\u200d]* | .[\u0300-\u036f]*""",
    re.VERBOSE | re.DOTALL,
)
_LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*([a-z]{2})")
_EMS = {"em": 1, "ex": 0.43, "mu": 1 / 18, "pt": 0.1, "px": 0.1, "mm": 0.28, "cm": 2.8, "in": 7.2}
_MOST_EMS = 50
_MOST_TOKENS = 10_000

END = ""
TOO_LARGE = "it is too large or too deeply nested for a card."
INCOMPLETE = "it is incomplete."
UNPAIRED = r"its braces, its \left and \right, or its \begin and \end do not pair up."


def tokens_in(latex: str) -> list[str]:
    return [" " if token.isspace() else token for token in _TOKEN.findall(latex)]


def ems(length: str) -> float:
    """A length such as "2pt", in ems."""
    found = _LENGTH.fullmatch(length.rstrip())
    if not found or found[2] not in _EMS:
        raise ValueError(f"{length!r} is not a length.")
    value = float(found[1]) * _EMS[found[2]]
    if abs(value) > _MOST_EMS:
        raise ValueError(TOO_LARGE)
    return value


class Tokens:
    """What is left to read of a formula."""

    def __init__(self, latex: str) -> None:
        self.macros = MACROS
        self._left: list[str] = []
        self._count = 0
        self.push(tokens_in(unicodedata.normalize("NFC", latex)))

    def push(self, tokens: list[str]) -> None:
        """Put tokens before the rest."""
        self._count += len(tokens) + 1
        if self._count > _MOST_TOKENS:  # as when a macro calls itself
            raise ValueError(TOO_LARGE)
        self._left += reversed(tokens)

    def peek(self, *, spaces: bool = False) -> str:
        """The next token, or END. Without `spaces`, any spaces before it are dropped."""
        while not spaces and self._left and self._left[-1] == " ":
            self._left.pop()
        return self._left[-1] if self._left else END

    def take(self, *, spaces: bool = False) -> str:
        """The next token, which is removed, or END."""
        return END if self.peek(spaces=spaces) == END else self._left.pop()

    def skip(self, token: str) -> bool:
        """Take the next token if it is this one."""
        if self.peek() != token:
            return False
        self.take()
        return True

    def expect(self, closer: str) -> None:
        if self.take() != closer:
            raise ValueError(UNPAIRED)

    def until(self, closer: str) -> list[str]:
        """The tokens before a closer that is outside all braces."""
        taken: list[str] = []
        depth = 0
        while True:
            token = self.take(spaces=True)
            if token == closer and depth == 0:
                return taken
            if token == "{":
                depth += 1
            elif token == "}":
                depth -= 1
            if token == END or depth < 0:
                raise ValueError(UNPAIRED)
            taken.append(token)

    def argument(self) -> list[str]:
        """The tokens in the next braces, or else the next token."""
        token = self.take()
        if token in (END, "}"):
            raise ValueError(INCOMPLETE)
        return self.until("}") if token == "{" else [token]

    def word(self) -> str:
        """An argument as it was typed."""
        return "".join(self.argument()).strip()

    def option(self) -> list[str]:
        """The tokens in square brackets, if those come next."""
        return self.until("]") if self.skip("[") else []

    def length(self) -> float:
        """A length in ems, with or without braces."""
        if self.peek() == "{":
            return ems(self.word())
        length = ""
        while self.peek() != END and not length[-2:-1].isalpha():
            length += self.take()
        return ems(length)

    def skip_gap(self) -> None:
        r"""Pass over the [2pt] of \\[2pt], but not over an interval that starts the next line."""
        upcoming = "".join(reversed(self._left[-15:]))
        if gap := re.match(rf"\[{_LENGTH.pattern}\]", upcoming):
            del self._left[-len(gap[0]) :]

    def expansion(self, macro: str) -> list[str]:
        """What a macro stands for, with the arguments that follow it."""
        count, body = self.macros[macro]
        if macro in WITH_OPTIONS:
            self.skip("*")
            self.option()
        arguments = {f"#{number + 1}": self.argument() for number in range(count)}
        expansion: list[str] = []
        for token in tokens_in(body):
            expansion += arguments.get(token, [token])
            if len(expansion) > _MOST_TOKENS:
                raise ValueError(TOO_LARGE)
        return expansion

    def define(self, command: str) -> None:
        """Read a definition, which holds for the rest of this formula."""
        star = "*" if self.skip("*") else ""
        name = self.word()
        count = "".join(self.option()) or "0"
        while re.fullmatch(r"#\d", self.peek()):
            count = self.take()[1]
        if not re.fullmatch(r"\d", count) or not name.startswith("\\") or self.peek() != "{":
            raise ValueError(f"this form of {command} is not supported. Write the formula out.")
        body = self.word()
        if command == r"\DeclareMathOperator":
            body = rf"\operatorname{star}{{{body}}}"
        self.macros = {**self.macros, name: (int(count), body)}
