"""Settings of the interpreter that suit a server whose threads share large books."""

import ctypes
import gc
import platform
import sys
from itertools import count
from threading import get_ident
from time import monotonic

from django.core.signals import request_finished, request_started

_M_ARENA_MAX = -8
_BYTES_A_PAGE_USES = 3_000_000
_REQUESTS_A_FULL_COLLECTION = 50
_PART_FOR_FULL_COLLECTIONS = 0.01
"""Of the time. With many books in memory each takes long, and so they become rare."""
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_requests = count(1)
_next_full_collection = 0.0
_serving: set[int] = set()


def tune_interpreter() -> None:
    """Call it before any thread is started."""
    gc.freeze()  # or each full collection would walk all of Django
    request_started.connect(_note_start)
    request_finished.connect(_collect)
    # A request gives up the GIL at each database row, and must get it back from the updater.
    sys.setswitchinterval(0.0005)
    # With a heap for each thread, each would grow to what the largest request has needed.
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)
        # It keeps twice the largest block freed so far (see mallopt(3)), and returns the rest to
        # the system. Getting that back would be a tenth of each page's time.
        bytes(_BYTES_A_PAGE_USES)


def _note_start(**_signal: object) -> None:
    _serving.add(get_ident())


def _collect(**_signal: object) -> None:
    """A page leaves few objects in cycles, but they keep its whole state of the book alive.

    Collecting amid other requests would make theirs old, and the old are seldom looked at.
    """
    global _next_full_collection  # noqa: PLW0603
    _serving.discard(get_ident())
    now = monotonic()
    if not next(_requests) % _REQUESTS_A_FULL_COLLECTION and now > _next_full_collection:
        gc.collect()
        if _glibc:  # it would keep what a large import or download has freed
            _glibc.malloc_trim(0)
        _next_full_collection = now + (monotonic() - now) / _PART_FOR_FULL_COLLECTIONS
    elif not _serving:
        gc.collect(1)
