"""The control that gathers a deck's files."""

import re
from collections.abc import Callable, Mapping
from html import escape

import ipywidgets

from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.store import deck_store
from puzzles_widgets.engine import giving_way
from puzzles_widgets.language import gettext, in_this_language, ngettext, numeral
from puzzles_widgets.ui import UploadButton, set_shown

from .source import is_media

_MOST_BYTES = 200_000_000
_FILES_IN_SIGHT = 4
_PHONES_NAME = re.compile(r"image(?: \d+)?(\.\w+)")  # what a phone calls every photo that it sends


class UploadList(ipywidgets.VBox):
    """The files that have been chosen so far, in a list from which one can be removed."""

    def __init__(self, files: Mapping[str, File], on_change: Callable[[], object]) -> None:
        self._on_change = on_change
        self._list = ipywidgets.Select()
        self._remove = ipywidgets.Button(description=gettext("Remove"))
        self._remove.on_click(in_this_language(lambda _: self._drop(self._list.value)))
        self._remove_all = ipywidgets.Button(description=gettext("Remove All"))
        self._remove_all.on_click(in_this_language(lambda _: self._keep_only({})))
        self._refusal = ipywidgets.HTML(_dom_classes=["pw-problem"])
        choose = UploadButton(gettext("Choose Files"), self._add, self._refuse, many=True)
        buttons = ipywidgets.Box([choose, self._remove, self._remove_all], _dom_classes=["pw-row"])
        super().__init__([self._list, buttons, self._refusal])
        self._set_files(dict(files))

    def close(self) -> None:
        self.files: dict[str, File] = {}
        super().close()

    def _add(self, more: Mapping[str, bytes]) -> None:
        files = dict(self.files)
        if len(more) == 1 and not any(map(is_media, more)):  # A new list replaces the last.
            files = {name: file for name, file in files.items() if is_media(name)}
        for uploaded_name, data in more.items():
            file = deck_store().hold(uploaded_name, data)
            files[_name_among(files, uploaded_name, file)] = file
        if sum(file.size for file in giving_way(files.values())) > _MOST_BYTES:
            refusal = gettext("The files may take at most {size} MB in all.")
            self._refuse(refusal.format(size=_MOST_BYTES // 10**6))
        else:
            self._keep_only(files)

    def _drop(self, name: str | None) -> None:
        self._keep_only({other: file for other, file in self.files.items() if other != name})

    def _keep_only(self, files: dict[str, File]) -> None:
        self._set_files(files)
        self._on_change()

    def _refuse(self, problem: str) -> None:
        self._refusal.value = escape(problem)

    def _set_files(self, files: dict[str, File]) -> None:
        self.files = files
        self._refusal.value = ""
        count = ngettext("{count} file", "{count} files", len(files))
        self._list.description = count.format(count=numeral(len(files), ","))
        self._list.options = [*reversed(files)]
        self._list.index = 0 if files else None
        self._list.rows = min(len(files), _FILES_IN_SIGHT)
        set_shown(self._list, bool(files))
        set_shown(self._remove, bool(files))
        set_shown(self._remove_all, len(files) > 1)


def _name_among(files: Mapping[str, File], name: str, file: File) -> str:
    """The name under which to list a new file.

    It takes the place of one with its own name, as it is likely to be that one mended. But a
    phone's photos are numbered, as they all come with one name.
    """
    phones_name = _PHONES_NAME.fullmatch(name)
    if not phones_name:
        return name
    number = 1
    while name in files and files[name].source != file.source:
        number += 1
        name = f"image {number}{phones_name[1]}"
    return name
