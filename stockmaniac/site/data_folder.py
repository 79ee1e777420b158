"""The data folder: private to its owner, with the secret key and, by default, the database."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.files import locks


def secret_key(folder: Path) -> str:
    """The installation's key. The folder and the key are made on first use."""
    path = folder / "secret_key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            with locked(folder):
                _write_key(path)
        return path.read_text()
    except OSError as error:
        raise ImproperlyConfigured(f"The data folder {folder} cannot be used: {error}") from None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other processes waiting while the folder is being prepared."""
    with (folder / "lock").open("w") as file:
        locks.lock(file, locks.LOCK_EX)
        yield


def _write_key(path: Path) -> None:
    if path.exists():  # another process was first
        return
    path.parent.chmod(0o700)
    draft = path.with_suffix(".new")
    draft.touch(0o600)
    draft.write_text(secrets.token_urlsafe(50))
    draft.replace(path)
