"""The methods of compression. With each, packed pieces in a row make one valid file."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

OFF = "off"
UNPACKING_ERRORS = (EOFError, OSError, ValueError, lzma.LZMAError, zlib.error)

_SAMPLED_EVERY, _SAMPLE = 2**16, 2**12
_LEAST_GAIN = 0.03


class Method(NamedTuple):
    pack: Callable[[bytes], bytes]
    unpack: Callable[[bytes], bytes]
    suffix: str


METHODS = {
    "gzip": Method(partial(gzip.compress, compresslevel=4, mtime=0), gzip.decompress, ".gz"),
    "bzip2": Method(bz2.compress, bz2.decompress, ".bz2"),
    # The default preset needs 94 MB of memory, and this one 9.
    "xz": Method(partial(lzma.compress, preset=1), lzma.decompress, ".xz"),
}


def pack(piece: bytes, method: str) -> tuple[str, bytes]:
    """The method that was used, and the result. Photos and most PDFs are left as they are."""
    if method == OFF or not _would_shrink(piece):
        return OFF, piece
    return method, METHODS[method].pack(piece)


def unpack(packed: bytes, method: str) -> bytes:
    return packed if method == OFF else METHODS[method].unpack(packed)


def _would_shrink(piece: bytes) -> bool:
    sample = b"".join(piece[at : at + _SAMPLE] for at in range(0, len(piece), _SAMPLED_EVERY))
    return len(zlib.compress(sample, 1)) < len(sample) * (1 - _LEAST_GAIN)
