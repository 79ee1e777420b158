"""What is taken from inside a file. Without Django, since a child process runs it too."""

import io
import logging
import warnings
from contextlib import suppress
from pathlib import Path
from typing import IO

from stockmaniac.documents.file_types import IMAGES, PDF
from stockmaniac.documents.words import searchable

THUMBNAIL_BOX = (160, 160)
MOST_PIXELS = 80_000_000
MOST_CHARACTERS = 1_000_000


def thumbnail(file: IO[bytes], most_pixels: int) -> bytes | None:
    """None for a broken image, and for one that would unpack to more pixels."""
    from PIL import Image, ImageOps

    try:
        with Image.open(file, formats=[*IMAGES.values()]) as image:
            if not image.info.get("progressive"):  # those take their full memory at any scale
                image.draft(None, THUMBNAIL_BOX)
            if image.width * image.height > most_pixels:
                return None
            image.thumbnail(THUMBNAIL_BOX)
            upright = ImageOps.exif_transpose(image).convert("RGBA")
        upright.save(webp := io.BytesIO(), "WEBP")
    except Exception:  # noqa: BLE001 - Pillow's decoders raise all kinds
        return None
    return webp.getvalue()


def extract(path: Path, media_type: str) -> tuple[str, bytes | None]:
    """The searchable text and the thumbnail."""
    logging.disable()  # the libraries' complaints quote the file
    warnings.simplefilter("ignore")
    with path.open("rb") as file:
        return (_pdf_text(file), None) if media_type == PDF else ("", thumbnail(file, MOST_PIXELS))


def _pdf_text(file: IO[bytes]) -> str:
    from pypdf import PdfReader

    text = ""
    # pypdf raises all kinds: for a password, a broken file, or one broken page among good ones.
    with suppress(Exception):
        for page in PdfReader(file).pages:
            with suppress(Exception):
                text += f"{page.extract_text()}\n"
            if len(text) > MOST_CHARACTERS:
                break
    return searchable(text[:MOST_CHARACTERS])
