"""The parts of an Excel workbook, and the links between them."""

import posixpath
from collections.abc import Mapping
from xml.etree.ElementTree import Element, fromstring

from puzzles_widgets.decks.media.file import File

_MOST_BYTES = 100_000_000


class Parts:
    def __init__(self, files: Mapping[str, File]) -> None:
        self.files = files

    def xml(self, path: str) -> Element:
        """A part's root, which is empty if there is no such part."""
        return fromstring(self.files[path].read(_MOST_BYTES)) if path in self.files else Element("")

    def links(self, path: str, kind: str) -> dict[str, str]:
        """The paths that a part links to as a `kind`, such as "image", by their ids."""
        folder, name = posixpath.split(path)
        links = {}
        for link in self.xml(posixpath.join(folder, "_rels", f"{name}.rels")):
            if link.get("Type", "").endswith(f"/{kind}"):
                target = posixpath.join("/", folder, link.attrib["Target"])
                links[link.attrib["Id"]] = posixpath.normpath(target).lstrip("/")
        return links

    def link(self, path: str, kind: str) -> str:
        return next(iter(self.links(path, kind).values()), "")


def link_in(element: Element) -> str:
    """The id of the part that an element stands for."""
    return next((value for key, value in element.items() if key.endswith(("}id", "}embed"))), "")


def members(parent: Element | None, name: str) -> list[Element]:
    """A list's elements. Some programs wrap one in alternatives, of which the last is standard."""
    found = []
    for child in () if parent is None else parent:
        is_wrapped = child.tag.endswith("}AlternateContent")
        found += child.findall(f".//{{*}}{name}")[-1:] if is_wrapped else [child]
    return found
