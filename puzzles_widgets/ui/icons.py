"""The small pictures that stand beside a button's words, for a player who cannot read them."""

from urllib.parse import quote

# Each is the path of a line on a square of 24.
ICONS = {
    "again": "M19 15a8 8 0 1 1-1-8l2 2M20 3v6h-6",
    "back": "M20 12H4M11 5l-7 7 7 7",
    "deck": "M4 9h11v12H4zM9 5V3h11v13h-1",
    "hand-in": "M12 3v11M7 9l5 5 5-5M3 15v6h18v-6",
    "later": "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 7v5l3 3",
    "letters": "M1.5 19l5-14 5 14M3.5 14h6M22 11v8M22 15a3.6 4 0 1 0-7.2 0a3.6 4 0 1 0 7.2 0",
    "missed": "M4 3h16v18H4zM9 9l6 6M15 9l-6 6",
    "no": "M5 5l14 14M19 5L5 19",
    "person": "M8 7a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4 22a8 7 0 0 1 16 0",
    "play": "M6 4l14 8-14 8zM7.5 7l9 5-9 5zM9 9.5l5 2.5-5 2.5zM10 12h2",
    "plus": "M12 4v16M4 12h16",
    "sound": "M2 9h4l5-5v16l-5-5H2zM15 9q2 3 0 6M19 5q5 7 0 14",
    "yes": "M4 13l5 6L20 5",
}


def icon_styles() -> str:
    """CSS that draws an icon at the start of any element with a class such as pw-icon-play."""
    return "".join(
        f'.pw-icon-{name}{{--pw-icon:url("data:image/svg+xml,{_svg(path)}")}}\n'
        for name, path in ICONS.items()
    )


def _svg(path: str) -> str:
    svg = (
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24' fill='none' stroke='black' "
        f"stroke-width='2' stroke-linecap='round' stroke-linejoin='round'><path d='{path}'/></svg>"
    )
    return quote(svg, safe=" '=/:")
