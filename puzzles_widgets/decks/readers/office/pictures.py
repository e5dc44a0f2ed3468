"""The pictures in a workbook's cells, as paths of its parts."""

from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from .parts import Parts, link_in

_USUAL_HEIGHT = 15  # of a row, in points
_UNITS_IN_A_POINT = 12_700


def pictures_in_cells(parts: Parts) -> dict[str, str]:
    """Excel's, by the number that a cell has as "vm", and those of WPS, by their names."""
    pictures = {}
    path = "xl/richData/richValueRel.xml"
    links = parts.links(path, "image")
    paths = [links.get(link_in(link), "") for link in parts.xml(path)]
    structures = list(parts.xml("xl/richData/rdrichvaluestructure.xml"))
    values = list(parts.xml("xl/richData/rdrichvalue.xml"))
    metadata = parts.xml("xl/metadata.xml")
    blocks = metadata.findall("{*}futureMetadata[@name='XLRICHVALUE']//{*}rvb")
    for number, record in enumerate(metadata.findall("{*}valueMetadata/{*}bk/{*}rc"), start=1):
        value = values[int(blocks[int(record.attrib["v"])].attrib["i"])]
        for key, item in zip(structures[int(value.attrib["s"])], value, strict=False):
            if key.get("n") == "_rvRel:LocalImageIdentifier":
                pictures[str(number)] = paths[int(item.text or "")]
    links = parts.links("xl/cellimages.xml", "image")
    for picture in parts.xml("xl/cellimages.xml"):
        for name in picture.findall(".//{*}cNvPr"):
            pictures[name.get("name", "")] = _path_of(picture, links)
    return pictures


def pictures_over_cells(
    parts: Parts, sheet: str, heights: Mapping[int, float]
) -> Iterator[tuple[int, range, str]]:
    """The row that each floating picture lies mostly in, the columns that it touches, its path."""
    drawing = parts.link(sheet, "drawing")
    links = parts.links(drawing, "image")
    for anchor in parts.xml(drawing):
        start = anchor.find("{*}from")
        if start is None or not (path := _path_of(anchor, links)):
            continue
        end = next(iter(anchor.findall("{*}to")), start)
        top = _number(start, "row") + 1
        rows = _number(end, "row") + 1 - top
        above = heights.get(top, _USUAL_HEIGHT) * _UNITS_IN_A_POINT - _number(start, "rowOff")
        is_mostly_below = rows == 1 and _number(end, "rowOff") > above
        columns = range(_number(start, "col") + 1, _number(end, "col") + 2)
        yield top + (1 if is_mostly_below else rows // 2), columns, path


def _path_of(picture: Element, links: Mapping[str, str]) -> str:
    return next((links.get(link_in(blip), "") for blip in picture.findall(".//{*}blip")), "")


def _number(corner: Element, name: str) -> int:
    return int(corner.findtext(f"{{*}}{name}", "0"))
