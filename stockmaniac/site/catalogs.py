"""Compiles the translations. The wheel's build calls this too, so it needs nothing but Babel."""

import os
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po


def compile_stale(folder: Path) -> None:
    """Make a .mo file of each .po file that is newer than its own."""
    for source in folder.glob("*/LC_MESSAGES/*.po"):
        compiled = source.with_suffix(".mo")
        if compiled.exists() and compiled.stat().st_mtime >= source.stat().st_mtime:
            continue
        # Renamed into place, since another process may be starting too.
        draft = source.with_suffix(f".{os.getpid()}.mo")
        with source.open("rb") as reading, draft.open("wb") as writing:
            write_mo(writing, read_po(reading))
        draft.replace(compiled)
