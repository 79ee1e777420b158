"""A file's type comes from its content, never from its name or from the browser."""

import io
from collections.abc import Callable
from contextlib import suppress
from functools import cache

PDF = "application/pdf"
UNKNOWN = "application/octet-stream"
IMAGES = {
    "image/png": "PNG",
    "image/jpeg": "JPEG",
    "image/gif": "GIF",
    "image/webp": "WEBP",
    "image/avif": "AVIF",
    "image/bmp": "BMP",
}
"""Those that browsers show and that cannot hold a script, with Pillow's names for them."""

HEAD_SIZE = 2**16


def media_type(head: bytes) -> str:
    """From the first `HEAD_SIZE` bytes."""
    return _recogniser()(head)


@cache
def _recogniser() -> Callable[[bytes], str]:
    with suppress(ImportError):
        import pylibmagic  # noqa: F401 - shows python-magic where its library is
    try:
        import magic
    except ImportError:
        return _viewable_type

    def recognise(head: bytes) -> str:
        try:
            return magic.from_buffer(head, mime=True)
        except magic.MagicException:
            return UNKNOWN

    return recognise


def _viewable_type(head: bytes) -> str:
    """Windows has no libmagic. Only the types that are shown need telling apart."""
    from PIL import Image

    if head.startswith(b"%PDF-"):
        return PDF
    with suppress(Exception), Image.open(io.BytesIO(head), formats=[*IMAGES.values()]) as image:
        return image.get_format_mimetype() or UNKNOWN
    # Pillow cannot open a photo from its head alone if that is all metadata.
    return "image/jpeg" if head.startswith(b"\xff\xd8\xff") else UNKNOWN
