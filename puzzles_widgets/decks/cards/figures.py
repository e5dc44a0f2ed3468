"""The built-in figures, each drawn back to front on a square of 100 by 100."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from puzzles_widgets.drawing import Circle, Path, Shape
from puzzles_widgets.language import translatable

SIDE = 100
Part = Circle | Path

INK = "#333d4b"
WHITE = "#ffffff"
BROWN = "#8a5a3e"
FAWN = "#c0946e"
TEAL = "#1c857e"
MINT = "#7cc4b7"
GREEN = "#4b9552"
LIME = "#a9d28b"
BLUE = "#3579bd"
SKY = "#86b9e6"
VIOLET = "#655ebf"
LILAC = "#b7b2ee"
ROSE = "#d9628a"
BLUSH = "#f5b8c6"
RED = "#cb4e33"
ORANGE = "#e67e30"
AMBER = "#eaa421"
SAND = "#f4cd7c"


@lru_cache(maxsize=1024)  # A server draws the tables of a whole school.
def draw_figure(name: str, x: float, y: float, size: float) -> tuple[Shape, ...]:
    """The figure's shapes, back to front, in a square of `size` whose top left is (x, y)."""
    return tuple(_scaled(part, x, y, size / SIDE) for part in FIGURES[name])


def _scaled(part: Part, x: float, y: float, scale: float) -> Part:
    part = replace(part, line_width=part.line_width * scale)
    if isinstance(part, Circle):
        return replace(part, x=x + part.x * scale, y=y + part.y * scale, radius=part.radius * scale)
    return replace(part, x=x, y=y, scale=scale)


def _fill(colour: str, outline: str, soften: float = 0) -> Path:
    """A filled shape. `soften` rounds its corners, with an edge of that width."""
    return Path(outline, fill=colour, stroke=colour if soften else None, line_width=soften)


def _line(colour: str, width: float, course: str) -> Path:
    return Path(course, stroke=colour, line_width=width)


def _dot(colour: str, x: float, y: float, radius: float) -> Circle:
    return Circle(x, y, radius, fill=colour)


def _ring(colour: str, width: float, x: float, y: float, radius: float) -> Circle:
    return Circle(x, y, radius, stroke=colour, line_width=width)


def _moved(part: Part, move: Callable[[float, float], tuple[float, float]]) -> Part:
    if isinstance(part, Circle):
        x, y = move(part.x, part.y)
        return replace(part, x=x, y=y)

    def point(found: re.Match[str]) -> str:
        x, y = move(float(found[1]), float(found[2]))
        return f"{x:.2f},{y:.2f}"

    return replace(part, data=re.sub(r"([-\d.]+),([-\d.]+)", point, part.data))


def _mirrored(*parts: Part) -> list[Part]:
    """Each part, and its twin across the upright middle line."""
    return [twin for part in parts for twin in (part, _moved(part, lambda x, y: (SIDE - x, y)))]


def _turned(degrees: float, *parts: Part, about: tuple[float, float] = (50, 50)) -> list[Part]:
    """The parts, turned clockwise."""
    cos = math.cos(math.radians(degrees))
    sin = math.sin(math.radians(degrees))
    centre_x, centre_y = about

    def turn(x: float, y: float) -> tuple[float, float]:
        x -= centre_x
        y -= centre_y
        return centre_x + x * cos - y * sin, centre_y + x * sin + y * cos

    return [_moved(part, turn) for part in parts]


def _repeated(times: int, part: Part, about: tuple[float, float] = (50, 50)) -> list[Part]:
    """Copies of the part, evenly spaced round a point."""
    return [copy for n in range(times) for copy in _turned(360 * n / times, part, about=about)]


# Saved games rely on these names and on their order. The first eight make the default game.
FIGURES: dict[str, tuple[Part, ...]] = {
    translatable("sun"): (
        *_repeated(10, _fill(ORANGE, "M50,4 L56,17 44,17 Z", 4)),
        _dot(AMBER, 50, 50, 27),
        *_mirrored(_dot(INK, 40.5, 45, 3.2)),
        _line(INK, 3.2, "M41,57 Q50,66 59,57"),
    ),
    translatable("fish"): (
        _fill(SKY, "M32,50 L5,30 Q14,50 5,70 Z M42,32 L39,17 Q58,16 68,30 Z", 5),
        _fill(SKY, "M48,70 L45,83 Q58,83 65,70 Z", 5),
        _fill(BLUE, "M22,50 C42,16 82,18 96,50 C82,82 42,84 22,50 Z", 3),
        _line(SKY, 4, "M61,35 Q52,50 61,65 M47,39 Q41,50 47,61"),
        _line(INK, 2.6, "M79,58 Q84,61 88,57"),
        _dot(WHITE, 75, 44, 6.5),
        _dot(INK, 76, 44, 3.6),
    ),
    translatable("apple"): (
        _line(BROWN, 5, "M50,32 Q50,18 42,10"),
        _fill(GREEN, "M54,21 Q56,3 77,5 Q74,23 54,21 Z", 2),
        *_mirrored(_fill(RED, "M50,32 C30,20 11,32 11,55 C11,78 30,99 50,91 Z", 2)),
        _line(BLUSH, 5, "M23,57 Q22,45 31,41"),
    ),
    translatable("sailboat"): (
        _line(TEAL, 4, "M47,5 L47,74"),
        _fill(TEAL, "M55,10 Q82,30 88,63 L55,63 Z", 4),
        _fill(MINT, "M39,23 L39,63 12,63 Z", 4),
        _fill(RED, "M7,73 L93,73 Q87,93 72,93 L28,93 Q13,93 7,73 Z", 4),
        *(_dot(WHITE, x, 83, 3.6) for x in (35, 50, 65)),
    ),
    translatable("cat"): (
        *_mirrored(
            _fill(INK, "M50,28 L38,28 17,12 Q12,32 14,48 C5,74 26,88 50,88 Z", 5),
            _fill(BLUSH, "M21,23 L31,31 20,38 Z", 2),
            _line(INK, 2.6, "M14,64 L2,62 M16,72 L4,77"),
            _dot(AMBER, 33, 53, 8),
            _line(INK, 5.5, "M33.5,50.5 L33.5,55.5"),
            _line(WHITE, 2.6, "M50,68 C50,76 42,77 39,73"),
        ),
        _fill(BLUSH, "M46,64 L54,64 50,68 Z", 3),
    ),
    translatable("umbrella"): (
        _line(INK, 6, "M50,5 L50,84 C50,97 31,97 31,84"),
        *_mirrored(_fill(VIOLET, "M50,11 C24,11 5,29 4,54 Q19,43 34,54 Z", 2)),
        _fill(LILAC, "M50,11 Q33,24 34,54 Q50,43 66,54 Q67,24 50,11 Z", 2),
    ),
    translatable("tree"): (
        _fill(BROWN, "M45,76 L55,76 55,95 45,95 Z", 4),
        _fill(GREEN, "M50,34 L88,79 12,79 Z", 5),
        _fill(LIME, "M50,30 L77.4,62.5 22.6,62.5 Z"),
        _fill(GREEN, "M50,17 L80,55 20,55 Z", 5),
        _fill(LIME, "M50,13 L70.2,38.5 29.8,38.5 Z"),
        _fill(GREEN, "M50,5 L70,31 30,31 Z", 5),
    ),
    translatable("butterfly"): (
        *_mirrored(
            _fill(AMBER, "M48,52 C22,48 8,66 17,81 C27,96 48,84 48,52 Z"),
            _fill(ROSE, "M49,50 C40,22 18,10 7,18 C0,25 3,48 17,54 Q30,60 49,54 Z"),
            _dot(WHITE, 21, 36, 7),
            _dot(WHITE, 30, 72, 4.5),
            _line(INK, 3, "M49,34 Q47,20 39,14"),
        ),
        _line(INK, 10, "M50,36 L50,73"),
    ),
    translatable("house"): (
        _fill(RED, "M68,14 L76,14 76,36 68,36 Z", 4),
        _fill(AMBER, "M19,46 L81,46 81,91 19,91 Z", 4),
        _fill(RED, "M50,9 L93,47 7,47 Z", 5),
        _fill(TEAL, "M27,93 L27,70 C27,56 47,56 47,70 L47,93 Z"),
        _fill(WHITE, "M58,62 L72,62 72,76 58,76 Z", 3),
        _dot(WHITE, 50, 33, 6),
    ),
    translatable("key"): (
        *_turned(
            -45,
            _fill(AMBER, "M50,73 L31,73 31,80 38,80 38,88 31,88 31,95 50,95 Z", 4),
            _line(AMBER, 13, "M50,42 L50,99"),
            _ring(AMBER, 15, 50, 22, 17.5),
            _line(BROWN, 6.5, "M42,52 L58,52"),
        ),
    ),
    translatable("rocket"): (
        *_turned(
            45,
            _fill(AMBER, "M41,78 Q37,92 50,105 Q63,92 59,78 Z", 2),
            *_mirrored(_fill(RED, "M36,48 Q17,60 21,84 L38,73 Z", 3)),
            _fill(BLUE, "M50,-7 C72,12 73,48 62,76 L38,76 C27,48 28,12 50,-7 Z", 2),
            _dot(WHITE, 50, 29, 10),
            _dot(AMBER, 50, 29, 6),
            _line(RED, 5, "M50,58 L50,79"),
        ),
    ),
    translatable("mushroom"): (
        _fill(FAWN, "M39,54 L61,54 66,82 Q68,93 56,93 L44,93 Q32,93 34,82 Z", 2),
        _fill(RED, "M6,50 C8,26 26,8 50,8 C74,8 92,26 94,50 Q94,58 86,58 L14,58 Q6,58 6,50 Z"),
        _dot(WHITE, 27, 39, 7.5),
        _dot(WHITE, 49, 23, 6),
        _dot(WHITE, 72, 37, 8.5),
        _dot(WHITE, 49, 46, 4.5),
    ),
    translatable("moon"): (
        _fill(
            VIOLET,
            "M43,9 C23,13 9,30 9,50 C9,73 28,92 51,92 C70,92 86,79 91,61 "
            "C79,70 60,70 47,58 C34,46 32,24 43,9 Z",
            3,
        ),
        _fill(AMBER, "M72,14 Q74,28 88,30 Q74,32 72,46 Q70,32 56,30 Q70,28 72,14 Z", 3),
        _dot(LILAC, 21, 51, 4),
        _dot(LILAC, 33, 73, 5.5),
        _dot(LILAC, 51, 82, 3),
    ),
    translatable("car"): (
        _fill(TEAL, "M14,45 L22,28 Q25,22 32,22 L55,22 Q61,22 65,28 L76,45 Z", 4),
        _fill(TEAL, "M4,68 L4,56 Q4,47 14,45 L76,45 Q96,47 96,58 L96,68 Z", 4),
        _fill(WHITE, "M31,30 L40,30 40,43 25,43 Z M48,30 L57,30 65,43 48,43 Z", 3),
        _line(AMBER, 6, "M87,54 L90,54"),
        *_mirrored(_dot(INK, 26, 69, 12.5), _dot(WHITE, 26, 69, 4.5)),
    ),
    translatable("flower"): (
        _line(GREEN, 5.5, "M50,50 L50,91"),
        *_mirrored(_fill(GREEN, "M50,94 Q45,70 19,71 Q22,95 50,94 Z", 2)),
        *_repeated(5, _dot(ROSE, 50, 16, 13), about=(50, 36)),
        _dot(SAND, 50, 36, 12),
    ),
    translatable("duck"): (
        _fill(RED, "M80,26 L96,29 Q92,39 78,38 Z", 3),
        _fill(AMBER, "M6,46 Q26,58 50,48 L72,44 C96,58 88,89 60,89 L42,89 C16,89 5,70 6,46 Z", 3),
        _dot(AMBER, 63, 30, 20),
        _fill(SAND, "M28,64 Q42,65 53,61 C68,58 68,79 49,79 Q34,79 28,64 Z", 2),
        _dot(INK, 69, 26, 3.5),
    ),
    translatable("ice cream"): (
        _fill(AMBER, "M29,54 L71,54 50,96 Z", 4),
        _line(SAND, 2.8, "M38,64 L54,80 M62,64 L46,80 M50,62 L58,70 M50,62 L42,70"),
        _fill(ROSE, "M25,47 C21,9 79,9 75,47 Z"),
        *(_dot(ROSE, x, 50, 8.5) for x in (29, 43, 57, 71)),
        _line(SAND, 4.5, "M35,39 Q36,31 43,28"),
        _dot(RED, 50, 12, 8),
    ),
    translatable("leaf"): (
        _fill(GREEN, "M90,9 C40,6 4,34 22,77 C66,96 94,60 90,9 Z", 3),
        _line(GREEN, 6, "M9,91 L26,73"),
        _line(LIME, 3.6, "M27,72 L72,27 M40,59 L38,40 M40,59 L59,61 M55,44 L54,29 M55,44 L70,45"),
    ),
    translatable("heart"): (
        *_mirrored(_fill(ROSE, "M50,28 C40,4 7,10 7,38 C7,60 32,76 50,90 Z", 4)),
        _line(BLUSH, 5, "M19,39 Q19,26 30,25"),
    ),
    translatable("star"): (
        *_repeated(5, _fill(AMBER, "M50,10 L63,36 50,54 37,36 Z", 9), about=(50, 54)),
        *_repeated(5, _fill(SAND, "M50,29 L57,44 50,54 43,44 Z", 4), about=(50, 54)),
    ),
    translatable("cup"): (
        _line(SKY, 4.5, "M32,26 C25,18 39,15 32,7 M52,26 C45,18 59,15 52,7"),
        _ring(BLUE, 7, 77, 56, 13),
        _fill(BLUE, "M12,37 L72,37 72,60 Q72,83 50,83 L34,83 Q12,83 12,60 Z", 4),
        _line(WHITE, 5, "M21,49 L63,49"),
        _line(SKY, 6, "M10,92 L74,92"),
    ),
    translatable("kite"): (
        _line(INK, 3.4, "M31,72 C20,90 34,95 48,89 Q62,83 80,89"),
        *_turned(
            30,
            _fill(VIOLET, "M44,-2 L76,26 44,78 12,26 Z"),
            _fill(AMBER, "M44,-2 L76,26 44,26 Z M44,78 L12,26 44,26 Z"),
            about=(44, 50),
        ),
        _fill(ROSE, "M48,80 L64,94 51,97 61,77 Z", 3),
    ),
    translatable("cactus"): (
        _line(GREEN, 22, "M50,15 L50,66"),
        _line(GREEN, 13, "M22,28 L22,38 Q22,52 40,52 M78,20 L78,30 Q78,44 60,44"),
        _line(LIME, 3, "M46,18 L46,25 M54,33 L54,40 M46,48 L46,55"),
        _fill(RED, "M32,74 L68,74 64,95 36,95 Z", 4),
        _line(ORANGE, 9, "M30,72 L70,72"),
    ),
    translatable("carrot"): (
        *_turned(
            45,
            _line(GREEN, 8, "M50,22 L50,-4 M48,22 L34,2 M52,22 L66,2"),
            _fill(
                ORANGE,
                "M50,20 C64,20 70,28 68,42 Q63,78 50,106 Q37,78 32,42 C30,28 36,20 50,20 Z",
                4,
            ),
            _line(SAND, 3.6, "M37,42 L48,42 M52,58 L61,58 M43,74 L50,74"),
        ),
    ),
    translatable("crown"): (
        _fill(AMBER, "M17,78 L10,32 32,52 50,21 68,52 90,32 83,78 Z", 4),
        _line(VIOLET, 10, "M18,81 L82,81"),
        *_mirrored(_dot(VIOLET, 10, 30, 6.5)),
        _dot(VIOLET, 50, 18, 6.5),
        _fill(WHITE, "M50,51 L56,59 50,67 44,59 Z", 2),
    ),
    translatable("cloud"): (
        _line(SKY, 34, "M21,47 L79,47"),
        _dot(SKY, 42, 31, 23),
        _dot(SKY, 67, 33, 16),
        _line(BLUE, 7, "M31,75 L25,90 M53,75 L47,90 M75,75 L69,90"),
    ),
    translatable("snail"): (
        _line(AMBER, 3.5, "M81,40 L77,23 M87,40 L92,23"),
        *(_dot(AMBER, x, 22, 4) for x in (77, 92)),
        _fill(AMBER, "M4,83 Q14,68 40,68 L73,58 73,46 C73,31 95,31 95,46 L95,62 Q95,83 74,83 Z", 2),
        _dot(TEAL, 41, 45, 29),
        _line(MINT, 4.5, "M42,44 C49,46 46,56 38,54 C25,51 26,32 41,30 C56,29 64,46 56,60"),
        _dot(INK, 86, 46, 3),
    ),
    translatable("sock"): (
        _fill(VIOLET, "M46,18 L82,18 82,60 Q82,71 73,76 L42,92 26,63 46,52 Z"),
        _fill(AMBER, "M82,53 L82,60 Q82,71 73,76 L63,81.2 C56,67 66,53 82,53 Z"),
        _fill(AMBER, "M42,92 C22,100 7,74 26,63 Q41,73 42,92 Z"),
        _fill(AMBER, "M46,7 L82,7 82,18 46,18 Z", 4),
        _line(LILAC, 4.5, "M54,30 L74,30 M54,41 L74,41"),
    ),
    translatable("bell"): (
        _ring(BROWN, 5, 50, 13, 7),
        _dot(BROWN, 50, 85, 11),
        _fill(AMBER, "M14,76 Q24,64 24,46 C24,8 76,8 76,46 Q76,64 86,76 Z"),
        _line(ORANGE, 9, "M14,77 L86,77"),
        _line(WHITE, 4.5, "M35,48 Q34,34 42,29"),
    ),
    translatable("cherries"): (
        _line(GREEN, 4.5, "M27,56 Q34,28 56,10 Q58,38 72,60"),
        _fill(GREEN, "M57,10 Q78,1 90,20 Q68,30 57,10 Z", 2),
        _dot(RED, 26, 69, 20),
        _dot(RED, 73, 74, 20),
        _line(BLUSH, 4, "M15,68 Q16,60 23,58 M62,73 Q63,65 70,63"),
    ),
    translatable("anchor"): (
        *_mirrored(
            _line(BLUE, 9, "M50,27 L50,90 Q23,89 16,66"),
            _fill(BLUE, "M13,54 L28,66 7,72 Z", 4),
        ),
        _ring(BLUE, 7, 50, 16, 9.5),
        _line(RED, 9, "M32,39 L68,39"),
    ),
    translatable("rabbit"): (
        *_mirrored(
            _fill(FAWN, "M32,50 C17,32 16,5 27,4 C41,3 49,26 47,48 Z"),
            _line(BLUSH, 6.5, "M30,17 Q36,26 37,38"),
            _fill(FAWN, "M50,42 C29,42 17,58 17,73 C17,89 33,96 50,96 Z", 1),
            _dot(INK, 36, 66, 4),
            _dot(BLUSH, 28, 77, 5),
            _line(INK, 2.6, "M50,76 C50,84 43,85 41,81"),
        ),
        _fill(INK, "M47,73 L53,73 50,76 Z", 3),
    ),
}
