"""The data folder: private to its owner, and by default the home of the database and backups."""

from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection


def make_private_folder(folder: Path) -> None:
    """On first use. One that holds something keeps the permissions that its admin gave it."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(folder.iterdir()) and folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    except OSError as error:
        raise ImproperlyConfigured(f"The data folder {folder} cannot be used: {error}") from None


def _place_of_data() -> str:
    """In words, with the variable that decides it."""
    name = connection.settings_dict["NAME"]
    if Path(name).parent == settings.DATA_DIR:
        return f"the folder {settings.DATA_DIR} (STOCKMANIAC_DATA)"
    return f"the database {name} (DATABASE_URL)"


def demand_installation() -> None:
    """Looks without creating anything, as connecting to SQLite would."""
    is_missing = (
        connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists()
    )
    if is_missing or not connection.introspection.table_names():
        raise ImproperlyConfigured(
            f"There is no installation in {_place_of_data()}, so nothing was done. "
            "`start`, `adduser` or `restore` makes one."
        )
