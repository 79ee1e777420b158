"""Settings of the interpreter that suit a server whose threads share large books."""

import ctypes
import gc
import platform
import sys
from itertools import count
from threading import get_ident

from django.core.signals import request_finished, request_started

_M_ARENA_MAX = -8
_REQUESTS_A_FULL_COLLECTION = 500
_requests = count(1)
_serving: set[int] = set()


def tune_interpreter() -> None:
    """Call it before any thread is started."""
    gc.freeze()  # or each full collection would walk all of Django
    request_started.connect(_note_start)
    request_finished.connect(_collect)
    # A request gives up the GIL at each database row, and must get it back from the updater.
    sys.setswitchinterval(0.0005)
    # With a heap for each thread, each would grow to what the largest request has needed.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _note_start(**_signal: object) -> None:
    _serving.add(get_ident())


def _collect(**_signal: object) -> None:
    """A page leaves few objects in cycles, but they keep its whole state of the book alive.

    Collecting amid other requests would make theirs old, and the old are seldom looked at.
    """
    _serving.discard(get_ident())
    if not next(_requests) % _REQUESTS_A_FULL_COLLECTION:
        gc.collect()
    elif not _serving:
        gc.collect(1)
