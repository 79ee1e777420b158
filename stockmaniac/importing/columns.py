"""Which column of an unknown table holds what, and what its words for a row's type mean."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.utils.translation import gettext as _

from stockmaniac.importing.files import File
from stockmaniac.importing.fingerprints import derived
from stockmaniac.importing.headings import CERTAINLY_GROSS, HEADINGS, ROLES, TYPE_WORDS
from stockmaniac.importing.problems import UnreadableFileError
from stockmaniac.importing.rows import folded
from stockmaniac.importing.tables import MOST_COLUMNS, Table, read_sections
from stockmaniac.notation.currencies import is_currency

MOST_TYPES = 200
_TELLING = 3
_RANKS = {word: (rank, role) for role, all_ in HEADINGS.items() for rank, word in enumerate(all_)}
_IN_CURRENCY = re.compile(r"(.+?)_(?:in_|en_)?([a-z]{3})")
_NEGATIVE = re.compile(r"[-−(]\D{0,5}\d|\d-$")
_DAY = re.compile(r"\d+[-./ ]\w+[-./ ]\d+")


@dataclass(frozen=True)
class Layout:
    columns: dict[str, str] = field(default_factory=dict)
    """For each of the ROLES that the table has, its heading."""
    types: dict[str, str] = field(default_factory=dict)
    """For each folded text in the type's column, one of the TYPES."""

    def headings_of(self, *roles: str) -> list[str]:
        return [self.columns[role] for role in roles if role in self.columns]

    @property
    def lists_positions(self) -> bool:
        return not self.columns.keys() & {"date", "type"}

    @property
    def lack(self) -> str:
        """What keeps it from being read, if anything."""
        has = self.columns.keys()
        names_shares = "quantity" in has and has & {"symbol", "isin", "name"}
        if self.lists_positions:
            return "" if names_shares else _("Choose the date, or a security and its quantity.")
        if "date" not in has:
            return _("Choose the column with the date.")
        if not has & {"amount", "total"} and not (names_shares and has & {"price", "cost"}):
            return _("Choose an amount, or a security with its quantity and price.")
        if "type" not in has and not names_shares:
            return _("Choose the column with the type, or a security and its quantity.")
        return ""


@dataclass(frozen=True, eq=False)
class Grid:
    """A file's tables that have the most likely header."""

    file: str
    tables: list[Table]

    @classmethod
    def of(cls, file: File) -> "Grid | None":
        heads = [names for sheet in file.sheets for _line, names in sheet.head]
        header = max((h for h in heads if len(h) <= MOST_COLUMNS), key=_likelihood, default=[])
        if _likelihood(header)[1] < 2:
            return None
        tables = read_sections(file, lambda names: list(names) == header)
        return cls(file.name, tables) if any(map(len, tables)) else None

    @property
    def headings(self) -> list[str]:
        return list(self.tables[0].columns)

    @cached_property
    def signature(self) -> str:
        return derived("|".join(sorted(self.headings)))

    @property
    def title(self) -> str:
        """It serves as the name of a format."""
        return f"{', '.join(self.headings)[:48].rstrip(', ')} …"

    def spelling(self, heading: str) -> str:
        return self.tables[0].title(heading)

    def cells(self, heading: str) -> list[str]:
        return [cell for table in self.tables for cell in table.column(heading) if cell]

    def is_signed(self, heading: str) -> bool:
        return any(map(_NEGATIVE.search, self.cells(heading)))

    def type_words(self, heading: str) -> dict[str, str]:
        """The commonest, folded and as they are written."""
        common = Counter(self.cells(heading)).most_common(MOST_TYPES)
        return {type_key(word): word for word, _count in common}

    def proposal(self) -> Layout:
        columns: dict[str, str] = {}
        known = sorted((rank, name) for name in self.headings if (rank := _rank(name)))
        for (_place, role), name in known:
            # "Valuta" is a currency in some languages, and a date in German.
            if role != "currency" or not any(map(_DAY.match, self.cells(name)[:1])):
                columns.setdefault(role, name)
        others = (name for name in self.headings if name not in columns.values())
        if "type" not in columns and (found := next(filter(self._holds_types, others), None)):
            columns["type"] = found
        amount = columns.get("amount", "")
        # A bank signs what moved on the account; someone who types a list does not.
        is_net = amount and _bare(amount) not in CERTAINLY_GROSS and self.is_signed(amount)
        if is_net and "total" not in columns:
            columns["total"] = columns.pop("amount")
        if columns.keys() & {"note", "quantity", "symbol", "isin", "name"} == {"note", "quantity"}:
            columns["name"] = columns.pop("note")
        return self.completed(Layout({role: columns[role] for role in ROLES if role in columns}))

    def is_clear(self, proposal: Layout) -> bool:
        """Whether no unread column could turn purchases into sales, or positions into trades."""
        has = proposal.columns
        unread = [self.cells(name) for name in self.headings if name not in has.values()]
        if proposal.lists_positions:
            return not any(cells and _DAY.match(cells[0]) for cells in unread)
        signs = (self.is_signed(has.get(role, "")) for role in ("quantity", "amount", "total"))
        return "type" in has or any(signs) or not any(unread)

    def _holds_types(self, heading: str) -> bool:
        cells = self.cells(heading)[:MOST_TYPES]
        return 2 * sum(bool(TYPE_WORDS.get(cell)) for cell in cells if len(cell) < 30) > len(cells)

    def completed(self, layout: Layout) -> Layout:
        """With a proposal for each type that it does not explain."""
        words = self.type_words(layout.columns.get("type", ""))
        proposed = {key: meaning for key in words if (meaning := TYPE_WORDS.get(key))}
        return Layout(layout.columns, proposed | layout.types)


class UnmappedError(UnreadableFileError):
    """A table whose columns the user must explain."""

    def __init__(self, grid: Grid, cause: str) -> None:
        super().__init__(grid.file, cause)
        self.grid = grid


def type_key(text: str) -> str:
    return " ".join(folded(text[:300]).split())


def currency_in(heading: str) -> str:
    """The one that a heading such as `Amount (EUR)` names."""
    match = _IN_CURRENCY.fullmatch(heading)
    return match[2].upper() if match and is_currency(match[2].upper()) else ""


def _bare(heading: str) -> str:
    match = _IN_CURRENCY.fullmatch(heading) if currency_in(heading) else None
    return folded(match[1] if match else heading).replace("_", "")


def _rank(heading: str) -> tuple[int, str] | None:
    return _RANKS.get(_bare(heading))


def _likelihood(names: Sequence[str]) -> tuple[int, int]:
    """A header has known words or, in another language, more words than any row."""
    known = len({rank[1] for rank in map(_rank, names) if rank})
    return known if known >= _TELLING else 0, sum(name[:1].isalpha() for name in names)
