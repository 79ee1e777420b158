"""A JSON export's lists of objects as tables. Their "lines" are the places in the list."""

import json
from typing import Any

from django.utils.translation import gettext as _

from stockmaniac.importing.files import File
from stockmaniac.importing.problems import UnreadableFileError
from stockmaniac.importing.sheets import SpreadsheetNumber
from stockmaniac.importing.tables import Table


def export_with(file: File, key: str) -> dict[str, Any] | None:
    """The file's object, if it is one and has a list under this key. Numbers stay text."""
    if not file.text[:100].lstrip().startswith("{") or f'"{key}"' not in file.text:
        return None
    try:
        export = json.loads(
            file.text,
            parse_float=SpreadsheetNumber,
            parse_int=SpreadsheetNumber,
            parse_constant=str,
        )
    except (ValueError, RecursionError) as error:
        raise UnreadableFileError(file.name, _("This JSON cannot be read: %s.") % error) from None
    return export if isinstance(export.get(key), list) else None


def table_in(file: File, parent: Any, key: str) -> Table:
    items = parent.get(key) if isinstance(parent, dict) else None
    rows = map(_cells, items if isinstance(items, list) else [])
    return Table.of(f"{file.name}/{key}", list(enumerate(rows, 1)))


def _cells(item: Any) -> dict[str, str]:
    """JSON can hold half of a character, and a database cannot."""
    return {
        key: text if text.isascii() else text.encode(errors="replace").decode()
        for key, text in (item.items() if isinstance(item, dict) else ())
        if isinstance(text, str)
    }
