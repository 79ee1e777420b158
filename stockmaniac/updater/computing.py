"""Long computations, in a process of their own, where they cannot slow the pages down.

APScheduler's pool can neither hand back a result nor end a computation that hangs, so each worker
keeps a pool of one process for as long as it has work.
"""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

_mine = threading.local()


def compute(function: Callable[..., T], *arguments: Any, seconds: float = 120) -> T:
    """The function's result or exception, or TimeoutError. Its module must not need Django."""
    if not hasattr(_mine, "pool"):
        # Ctrl-C reaches the whole process group, but only the parent should act on it.
        ignore_interrupts = signal.SIGINT, signal.SIG_IGN
        _mine.pool = multiprocessing.get_context("spawn").Pool(1, signal.signal, ignore_interrupts)
    try:
        result: T = _mine.pool.apply_async(function, arguments).get(seconds)
    except multiprocessing.TimeoutError:
        stop_computing()
        raise TimeoutError from None
    return result


def stop_computing() -> None:
    """End this thread's process, if it has one."""
    if pool := vars(_mine).pop("pool", None):
        pool.terminate()
