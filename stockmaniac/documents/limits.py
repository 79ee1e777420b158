"""How much may be stored."""

import shutil
from pathlib import Path
from typing import NamedTuple

from django.db import connection
from django.db.models import Sum
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from stockmaniac.documents.models import Document
from stockmaniac.documents.storage_settings import LARGEST_FILE, MB, QUOTA
from stockmaniac.ledger.scope import Scope
from stockmaniac.notation import display
from stockmaniac.registry.preferences import Preferences

# On its way in, a file lies with the server, with Django, packed, in the log and in the database.
_COPIES = 5


class RefusedError(Exception):
    """A file is not stored. The message is for the user."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(_("“%(name)s” was not stored. %(cause)s") % {"name": name, "cause": cause})


class Usage(NamedTuple):
    """In bytes as they were uploaded, so that it does not depend on the compression."""

    used: int
    quota: int
    """0 for none."""


def usage(scope: Scope) -> Usage:
    used = Document.objects.filter(owner=scope.owner).aggregate(size=Sum("size", default=0))
    return Usage(used["size"], Preferences()[QUOTA] * MB)


def largest_file(preferences: Preferences) -> int:
    """The admin's limit, or less if the database has little room left."""
    allowed = preferences[LARGEST_FILE] * MB
    if connection.vendor != "sqlite":
        return allowed  # a chunk is far below PostgreSQL's 1 GB for a value
    with connection.cursor() as cursor:
        most, taken, page = (
            cursor.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("max_page_count", "page_count", "page_size")
        )
    free = shutil.disk_usage(Path(connection.settings_dict["NAME"]).parent).free
    return int(min(allowed, min((most - taken) * page, free) // _COPIES))


def check_size(name: str, size: int) -> None:
    if not size:
        raise RefusedError(name, _("It is empty."))
    if size > (limit := largest_file(Preferences())):
        raise RefusedError(name, _("It is over the limit of %s.") % size_text(limit))


def check_quota(scope: Scope, name: str, size: int) -> None:
    if not Preferences()[QUOTA]:
        return
    used, quota = usage(scope)
    if used + size <= quota:
        return
    if scope.is_guest:
        raise RefusedError(
            name, _("The storage quota of the portfolio's owner has no room for it.")
        )
    cause = _("It needs %(size)s, and %(left)s of your storage quota of %(quota)s is left.")
    sizes = {"size": size, "left": max(quota - used, 0), "quota": quota}
    raise RefusedError(name, cause % {key: size_text(each) for key, each in sizes.items()})


def size_text(size: int) -> str:
    """Such as `1.5 MB`, with the viewer's decimal mark."""
    text = str(filesizeformat(size)).replace(",", ".").replace(".0\xa0", "\xa0")
    return text.replace(".", display.number_format().decimal)
