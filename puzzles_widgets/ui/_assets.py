"""The scripts and styles in static/, as strings: a path would keep a closed anywidget alive."""

from importlib.resources import files

from ..drawing import DARK, LIGHT, Theme

_DARK_PAGES = ('body[data-jp-theme-light="false"]', "body.vscode-dark", 'html[theme="dark"]')


def read(*names: str) -> str:
    """Files joined into one, in place of a build step."""
    folder = files("puzzles_widgets.ui") / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def palette() -> str:
    """Each theme's colours as CSS variables, inside any element of the class pw-themed."""

    def rule(selector: str, theme: Theme) -> str:
        colours = "".join(f"--pw-{role}:{value};" for role, value in theme.colours.items())
        return f"{selector}{{--pw-theme:{theme.name};color-scheme:{theme.name};{colours}}}\n"

    dark = ",".join(f"{page} .pw-themed" for page in _DARK_PAGES)
    return rule(".pw-themed", LIGHT) + rule(dark, DARK)
