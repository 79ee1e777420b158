"""The data folder: private to its owner, and by default the home of the database and backups."""

from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def make_private_folder(folder: Path) -> None:
    """On first use. One that holds something keeps the permissions that its admin gave it."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(folder.iterdir()) and folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    except OSError as error:
        raise ImproperlyConfigured(f"The data folder {folder} cannot be used: {error}") from None
