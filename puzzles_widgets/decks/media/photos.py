"""Photos: checked when a deck is read, and scaled to a card when they are dealt."""

import io
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from puzzles_widgets.decks.cards.pairs import Picture
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.reading import import_extra

from .file import File

PHOTO_SUFFIXES = (
    ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".gif", ".webp", ".avif",
    ".heic", ".heif", ".hif", ".tif", ".tiff", ".bmp",
)  # fmt: skip
UNREADABLE_PICTURES = (
    ".arw",
    ".cr2",
    ".cr3",
    ".dng",
    ".emf",
    ".jxl",
    ".nef",
    ".psd",
    ".svg",
    ".wmf",
)
# The most megapixels in each format. Only a JPEG can be decoded at a fraction of its size, and
# phones take photos of up to 50 megapixels. WebP's decoder holds several copies.
_MOST_MEGAPIXELS = {
    "JPEG": 100,
    **dict.fromkeys(["HEIF", "AVIF", "PNG", "GIF", "BMP", "TIFF"], 52),
    "WEBP": 25,
}
_STRIP_PIXELS = 2_000_000
_ORIENTATION = 0x0112  # its tag in EXIF
_CARD_PIXELS = 400
_QUALITY = 80
_QUALITY_TO_KEEP = 90
# A marker that starts a segment, or ends the photo
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
# A comment, or an application's data. JFIF's, the colour profile and Adobe's say how to show it.
_JPEG_METADATA = re.compile(rb"\xff[\xe0-\xef\xfe]..(?!JFIF\0|ICC_PROFILE\0|Adobe)", re.DOTALL)


@dataclass(frozen=True)
class Photo:
    """A face that is still an image file. It is checked at once, and decoded when it is dealt."""

    file: File

    def __post_init__(self) -> None:
        with self._opened():
            pass

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def label(self) -> str:
        return self.file.stem

    def read(self) -> bytes:
        """The file as it was given."""
        return self.file.read()

    def scaled(self) -> Picture:
        """The photo upright, at the size of a card, and without its metadata."""
        with self._opened() as image:
            small = _shrunk(image)
        small.info.clear()
        file = io.BytesIO()
        small.save(file, "WEBP", quality=_QUALITY)
        return Picture(self.name, file.getvalue(), "image/webp")

    def bare(self) -> Picture:
        """The photo at its full size, as a JPEG or a PNG, and without its metadata."""
        with self._opened() as image:
            if image.format in ("JPEG", "MPO"):
                orientation = image.getexif().get(_ORIENTATION, 1)
                return Picture(self.name, _bare_jpeg(self.read(), orientation), "image/jpeg")
            data, media_type = _encoded_again(image)
        File(f"The copy of {self.name}", data).check_size()
        return Picture(self.name, data, media_type)

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        """The image with only its header read, once it is known to be within the limits."""
        pillow = import_extra("PIL.Image", "Reading photos")
        self.file.check_size()
        with self.file.opened() as stream, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow's own pixel limit; flawed EXIF data
            head = stream.read(12)
            if head[4:8] == b"ftyp" and head[8:11] != b"avi":
                import_extra("pillow_heif", "Reading HEIC photos").register_heif_opener()
            pillow.init()
            formats = [name for name in _MOST_MEGAPIXELS if name in pillow.OPEN]
            try:
                with pillow.open(stream, formats=formats) as image:
                    self._check_pixels(image)
                    yield image
            except DeckError:
                raise
            except pillow.DecompressionBombError:
                raise self._too_large(max(_MOST_MEGAPIXELS.values()), "any photo") from None
            except Exception as error:  # each decoder fails in its own way
                raise DeckError(
                    f"{self.name} is damaged, or is not a photo.",
                    "Remove it, or save it again as JPEG.",
                ) from error

    def _check_pixels(self, image: Any) -> None:
        kind = "JPEG" if image.format == "MPO" else image.format  # a JPEG with a second view
        most = _MOST_MEGAPIXELS[kind]
        if image.info.get("progressive"):  # all of it is held until its last pass
            kind = "progressive JPEG"
            most = _MOST_MEGAPIXELS["HEIF"]
        if image.width * image.height > most * 10**6:
            raise self._too_large(most, kind)

    def _too_large(self, most: int, kind: str) -> DeckError:
        cause = f"{self.name} is over the limit of {most} megapixels for {kind}."
        return DeckError(cause, "Scale it down.")


def _bare_jpeg(data: bytes, orientation: int) -> bytes:
    """A JPEG with no metadata but which way is up. Pillow would encode it again, at some loss."""
    from PIL import Image

    kept = [data[:2]]
    if orientation != 1:
        exif = Image.Exif()
        exif[_ORIENTATION] = orientation
        body = exif.tobytes()
        kept += [b"\xff\xe1", (len(body) + 2).to_bytes(2, "big"), body]
    at = 2
    while marker := _JPEG_MARKER.search(data, at):
        kept.append(data[at : marker.start()])
        if marker[0] == b"\xff\xd9":  # A phone puts more photos and a video after the end.
            return b"".join([*kept, marker[0]])
        at = marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2], "big")
        if not _JPEG_METADATA.match(data, marker.start()):
            kept.append(data[marker.start() : at])
    return b"".join([*kept, data[at:]])


def _encoded_again(image: Any) -> tuple[bytes, str]:
    """An image's pixels and colours alone, upright, with the media type that they now have."""
    from PIL import ImageOps

    is_a_drawing = image.format in ("PNG", "GIF", "BMP") or image.mode not in ("L", "RGB", "CMYK")
    kind = "png" if is_a_drawing else "jpeg"
    upright = ImageOps.exif_transpose(image)
    colours = {key: image.info[key] for key in ("icc_profile", "transparency") if key in image.info}
    upright.info.clear()
    file = io.BytesIO()
    upright.save(file, kind, quality=_QUALITY_TO_KEEP, **colours)
    return file.getvalue(), f"image/{kind}"


def _shrunk(image: Any) -> Any:
    """An image at a card's size, upright and in sRGB."""
    from PIL import ImageOps

    image.draft(None, (2 * _CARD_PIXELS, 2 * _CARD_PIXELS))  # a JPEG can skip most of its detail
    image.load()
    mode = "RGBA" if image.has_transparency_data else "RGB"
    small = _reduced(image, "CMYK" if image.mode == "CMYK" else mode)
    small.info["icc_profile"] = image.info.get("icc_profile")
    small.getexif()[_ORIENTATION] = image.getexif().get(_ORIENTATION, 1)
    small.thumbnail((_CARD_PIXELS, _CARD_PIXELS))
    return _in_srgb(ImageOps.exif_transpose(small), mode)


def _reduced(image: Any, mode: str) -> Any:
    """An image at about twice a card's size. It goes by strips, so as not to copy the whole."""
    from PIL import Image

    factor = max(1, max(image.size) // (2 * _CARD_PIXELS))
    small = Image.new(mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    rows = factor * max(1, _STRIP_PIXELS // (factor * image.width))
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        if strip.mode.startswith("I"):  # 16 bits of grey, which a plain conversion clips to white
            strip = strip.convert("I").point(lambda level: level / 257).convert("L")
        small.paste(strip.convert(mode).reduce(factor), (0, top // factor))
    return small


def _in_srgb(image: Any, mode: str) -> Any:
    """An image in sRGB. A phone's wider colour space looks washed out without its profile."""
    from PIL import ImageCms

    if profile := image.info.get("icc_profile"):
        try:
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
        except ImageCms.PyCMSError:
            pass  # a damaged profile spoils only the colours
    return image.convert(mode)
