"""What a target may sound like: a recording, or words for the browser to say."""

from dataclasses import KW_ONLY, dataclass, field

from .shapes import Rect


@dataclass(frozen=True)
class Audio:
    """A recording: an MP3, M4A, Ogg or WAV file's bytes, with a type such as "audio/mpeg"."""

    data: bytes = field(repr=False)
    media_type: str


@dataclass(frozen=True)
class Speech:
    """Words for one of the browser's voices. `language` is a tag such as "es" or "pt-BR"."""

    text: str
    language: str
    _: KW_ONLY
    essential: bool = False
    """Whether a browser that cannot say the words must write them on their target."""
    box: Rect | None = None
    """Where it writes them. By default they cover the target."""
