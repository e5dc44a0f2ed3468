"""Raised and lowered text as plain characters."""

_RAISED = dict(
    zip(
        "0123456789+-−–=()abcdefghijklmnoprstuvwxyzT °®™*′",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ °®™*′",
        strict=True,
    )
)
_LOWERED = dict(
    zip("0123456789+-−–=()aehijklmnoprstuvx ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ ", strict=True)
)


def superscript(text: str) -> str:
    """Raised text as plain characters, so that 10² does not become 102."""
    return _shifted(text, _RAISED, "^")


def subscript(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def _shifted(text: str, characters: dict[str, str], sign: str) -> str:
    if all(character in characters for character in text):
        return "".join(characters[character] for character in text)
    return f"{sign}{text}" if len(text) == 1 else f"{sign}({text})"
