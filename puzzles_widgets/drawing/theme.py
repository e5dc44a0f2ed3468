"""The palette, once for light pages and once for dark ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Theme:
    """A colour for each role. There are two themes, `LIGHT` and `DARK`.

    A shape that names a role in place of a CSS colour follows the page's theme. The roles are
    `surface`, `paper`, `grid`, `muted`, `ink`, `card`, `card-tint`, `card-ink`, `card-back`,
    `card-pattern`, `first`, `second`, `accent` and `note`. The last four also have softer forms,
    such as `first-soft`.

    `theme[colour]` is a role's CSS colour. Any other colour comes back as it is.
    """

    name: str
    colours: Mapping[str, str] = field(repr=False)

    def __getitem__(self, colour: str) -> str:
        return self.colours.get(colour, colour)


_ROLES = {
    # role: (light, dark)
    "surface": ("#ffffff", "#1d2127"),
    "paper": ("#f6f3ec", "#272c34"),
    "grid": ("#e4dfd3", "#373e49"),
    "muted": ("#666d78", "#a2aab6"),
    "ink": ("#2b3440", "#e6e9ee"),
    "first": ("#17756f", "#5cc4ba"),
    "first-soft": ("#c6e3de", "#25504f"),
    "second": ("#b84a2b", "#f2977a"),
    "second-soft": ("#f6d6c8", "#5c3b35"),
    "accent": ("#d98e04", "#f2bd4e"),
    "accent-soft": ("#f8e6b8", "#54472a"),
    "note": ("#5b55b5", "#b0abf5"),
    "note-soft": ("#dcdaf3", "#3d3d66"),
    # Cards stay light on a dark page, so that one picture or formula serves both themes.
    "card": ("#ffffff", "#ebe7de"),
    "card-tint": ("#dfeeee", "#c3d9d8"),
    "card-ink": ("#2b3440", "#232a33"),
    "card-back": ("#2c6e73", "#2d6469"),
    "card-pattern": ("#5a9597", "#4d8689"),
}

LIGHT = Theme("light", {role: light for role, (light, _) in _ROLES.items()})
"""The theme of a light page."""
DARK = Theme("dark", {role: dark for role, (_, dark) in _ROLES.items()})
"""The theme of a dark page."""
