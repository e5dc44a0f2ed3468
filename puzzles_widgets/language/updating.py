"""Finding the package's messages, and merging them into the .po files. Playing needs none of it."""

import ast
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from babel import Locale
from babel.messages.catalog import Catalog
from babel.messages.extract import extract
from babel.messages.pofile import read_po, write_po

from .current import FOLDER

PACKAGE = Path(__file__).parents[1]
_KEYWORDS: dict[str, Any] = {
    "gettext": None,
    "ngettext": (1, 2),
    "pgettext": ((1, "c"), 2),
    "translatable": None,
}
_NOTE = "Translators:"
_OPTIONS = {"dotted": False, "jsx": False, "parse_template_string": True, "silent": "false"}


def messages_in(folder: Path) -> Catalog:
    """All that is marked for translation in a folder's Python, JavaScript and templates."""
    jinja = "jinja2.ext:babel_extract"
    methods: dict[str, Any] = {".py": _in_python, ".js": "javascript", ".html": jinja}
    found = Catalog(project="puzzles_widgets")
    for path in sorted(path for path in folder.rglob("*") if path.suffix in methods):
        source = io.BytesIO(path.read_bytes())
        place = path.relative_to(folder).as_posix()
        marked = extract(methods[path.suffix], source, _KEYWORDS, [_NOTE], _OPTIONS, True)
        for _, message, notes, context in marked:
            found.add(message, locations=[(place, 0)], auto_comments=notes, context=context)
    return found


def update_files(new_tags: Iterable[str] = (), folder: Path = FOLDER) -> dict[Path, int]:
    """Rewrite each file in a folder, and count the messages that it has yet to translate."""
    template = messages_in(PACKAGE)
    catalogues = {folder / f"{tag}.po": _empty_catalogue(tag) for tag in new_tags}
    for path in folder.glob("*.po"):
        catalogues[path] = read_po(io.BytesIO(path.read_bytes()))
    for path, catalogue in catalogues.items():
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        written = io.BytesIO()
        write_po(written, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
        path.write_bytes(written.getvalue().rstrip() + b"\n")
    return {path: sum(map(is_untranslated, catalogues[path])) for path in sorted(catalogues)}


def _empty_catalogue(tag: str) -> Catalog:
    locale = Locale.parse(tag.replace("-", "_"))
    return Catalog(locale, header_comment="", project="puzzles_widgets")


def is_untranslated(message: Any) -> bool:
    forms = message.string if message.pluralizable else [message.string]
    return bool(message.id) and (message.fuzzy or not all(forms))


def _in_python(file: IO[bytes], *_: object, **__: object) -> Iterator[tuple[int, str, Any, Any]]:
    """The marked messages in a module. Babel's reader cannot see into an f-string before 3.12."""
    source = file.read().decode()
    lines = ["", *source.split("\n")]  # numbered from 1
    if not any(keyword in source for keyword in _KEYWORDS):
        return
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if isinstance(call.func, ast.Name) and call.func.id in _KEYWORDS:
            texts = tuple(
                argument.value if isinstance(argument, ast.Constant) else None
                for argument in call.args
            )
            line_above = lines[call.lineno - 1].strip().removeprefix("# ")
            notes = [line_above] if line_above.startswith(_NOTE) else []
            yield call.lineno, call.func.id, texts, notes
