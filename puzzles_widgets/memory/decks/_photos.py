"""Photos: checked when a deck is made, and decoded only when they are dealt."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from .._faces import Picture
from ._errors import MOST_PIXELS, DeckError, check_size, extra

_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "HEIF", "AVIF")
_CARD_PIXELS = 400
_QUALITY = 80


@dataclass(frozen=True)
class Photo:
    """A face that is still an image file, on disk or as uploaded."""

    name: str
    _source: Path | bytes = field(repr=False)

    @classmethod
    def at(cls, path: Path) -> "Photo":
        path = path.expanduser()
        if not path.is_file():
            raise DeckError(f"There is no photo at {path}.")
        return cls(path.name, path.absolute())

    def __post_init__(self) -> None:
        name = self.name.encode(errors="replace").decode()  # a file's name may be any bytes
        object.__setattr__(self, "name", name)
        with self._opened():
            pass

    @property
    def label(self) -> str:
        return PurePath(self.name).stem

    def scaled(self) -> Picture:
        """The photo upright, at the size of a card, and without its metadata."""
        with self._opened() as image:
            small = _shrunk(image)
        small.info.clear()
        file = io.BytesIO()
        small.save(file, "WEBP", quality=_QUALITY)
        return Picture(self.name, file.getvalue(), "image/webp")

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        """The image with only its header read, once it is known to be within the limits."""
        pillow = extra("PIL.Image", "Reading photos")
        too_large = DeckError(
            f"{self.name} is over the limit of {MOST_PIXELS // 10**6} megapixels. Scale it down."
        )
        try:
            with self._file() as file, warnings.catch_warnings():
                warnings.simplefilter("ignore")  # Pillow's own, lower limit; flawed EXIF data
                if file.read(12)[4:8] == b"ftyp":
                    extra("pillow_heif", "Reading HEIC photos").register_heif_opener()
                pillow.init()
                formats = [name for name in _FORMATS if name in pillow.OPEN]
                with pillow.open(file, formats=formats) as image:
                    if image.width * image.height > MOST_PIXELS:
                        raise too_large
                    yield image
        except DeckError:
            raise
        except pillow.DecompressionBombError:
            raise too_large from None
        except (FileNotFoundError, PermissionError) as error:
            raise DeckError(f"{self.name} cannot be opened: {error.strerror}.") from error
        except Exception as error:  # each decoder fails in its own way
            raise DeckError(
                f"{self.name} is damaged, or is not a photo. Remove it, or save it again as JPEG."
            ) from error

    def _file(self) -> io.BufferedIOBase:
        source = self._source
        check_size(len(source) if isinstance(source, bytes) else source.stat().st_size, self.name)
        return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


def _shrunk(image: Any) -> Any:
    from PIL import ImageOps

    image.draft(None, (2 * _CARD_PIXELS, 2 * _CARD_PIXELS))  # a JPEG can skip most of its detail
    image.load()
    if image.mode.startswith("I"):  # 16 bits of grey, which a plain conversion clips to white
        image = image.convert("I").point(lambda level: level / 257).convert("L")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode not in (mode, "CMYK"):
        image = image.convert(mode)
    image.thumbnail((_CARD_PIXELS, _CARD_PIXELS))
    return _in_srgb(ImageOps.exif_transpose(image), mode)


def _in_srgb(image: Any, mode: str) -> Any:
    """Phones use a wider colour space, which looks washed out once its profile is dropped."""
    from PIL import ImageCms

    if profile := image.info.get("icc_profile"):
        try:
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
        except ImageCms.PyCMSError:
            pass  # a damaged profile spoils only the colours
    return image.convert(mode)
