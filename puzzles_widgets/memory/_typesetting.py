"""LaTeX maths on a card."""

from ._faces import Picture


def typeset(text: str) -> Picture | None:
    """A face that holds maths, as an SVG picture; None for plain text."""
    return None
