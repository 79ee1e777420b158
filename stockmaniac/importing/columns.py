"""Which column of an unknown table holds what, and what its words for a row's type mean."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.utils.translation import gettext as _

from stockmaniac.importing.files import File
from stockmaniac.importing.fingerprints import derived
from stockmaniac.importing.headings import (
    CERTAINLY_GROSS,
    OF_TODAY,
    PURCHASE_DATES,
    ROLES,
    SUMMED,
    VAGUE_AMOUNTS,
)
from stockmaniac.importing.problems import UnreadableFileError
from stockmaniac.importing.roles import bare, may_be_a_charge, rank_of, role_of
from stockmaniac.importing.rows import folded
from stockmaniac.importing.tables import MOST_COLUMNS, Table, read_sections
from stockmaniac.importing.type_words import AGAINST_THE_USUAL, TYPE_WORDS

MOST_TYPES = 200
_TELLING = 3
_BY_THE_SIGN = {"trade", "payment"}
_NEGATIVE = re.compile(r"[-−–(]\D{0,5}\d|\d-$")
_WITH_CENTS = re.compile(r"\d[.,]\d\d\b")
_DAY = re.compile(r"\d+[-./ ]\w+[-./ ]\d+")


@dataclass(frozen=True)
class Layout:
    columns: dict[str, str] = field(default_factory=dict)
    """For each of the ROLES that the table has, its heading; for the SUMMED, several with `+`."""
    types: dict[str, str] = field(default_factory=dict)
    """For each folded text in the type's column, one of the TYPES."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]], types: dict[str, str]) -> "Layout":
        """From roles and their headings."""
        columns: dict[str, str] = {}
        for role, name in pairs:
            is_further = role in SUMMED and name and columns.get(role)
            columns[role] = f"{columns[role]}+{name}" if is_further else name
        return cls(columns, types)

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [(role, name) for role in self.columns for name in self.headings_of(role)]

    @property
    def headings(self) -> set[str]:
        return set(self.headings_of(*self.columns))

    def heading(self, role: str) -> str:
        return self.columns.get(role, "")

    def headings_of(self, *roles: str) -> list[str]:
        return [name for role in roles for name in self.heading(role).split("+") if name]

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
        if not has & {"amount", "total", "paid", "debit", "credit"} and not (
            names_shares and has & {"price", "cost"}
        ):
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

    def is_mostly_negative(self, heading: str) -> bool:
        cells = [cell for cell in self.cells(heading) if cell.strip("0.,-")]
        return 2 * sum(bool(_NEGATIVE.search(cell)) for cell in cells) > len(cells)

    def type_words(self, heading: str) -> dict[str, str]:
        """The commonest, folded and as they are written."""
        common = Counter(self.cells(heading)).most_common(MOST_TYPES)
        return {type_key(word): word for word, _count in common}

    def proposal(self) -> Layout:
        known = sorted((rank, name) for name in self.headings if (rank := rank_of(name)))
        pairs = [(role, name) for (_place, role), name in known if self._suits(role, name)]
        dates = [bare(name) for role, name in pairs if role == "date"]
        if dates:
            pairs = [(role, name) for role, name in pairs if bare(name) not in OF_TODAY]
        columns = Layout.of(_first_of_each(pairs), {}).columns
        if not self._holds_types(columns.get("type", "")):
            taken = {name for role, name in pairs if role != "note"}
            others = (name for name in self.headings if name not in taken)
            if found := next(filter(self._holds_types, others), None):
                columns = {r: name for r, name in columns.items() if name != found} | {
                    "type": found
                }
        if dates and dates[0] in PURCHASE_DATES and "type" not in columns:
            _keep_only_the_purchase(columns)
        amount = columns.get("amount", "")
        # A bank signs what moved on the account; someone who types a list does not.
        is_net = amount and bare(amount) not in CERTAINLY_GROSS and self.is_signed(amount)
        if is_net and "total" not in columns:
            columns["total"] = columns.pop("amount")
        if columns.keys() & {"note", "quantity", "symbol", "isin", "name"} == {"note", "quantity"}:
            columns["name"] = columns.pop("note")
        return self.completed(Layout({role: columns[role] for role in ROLES if role in columns}))

    def doubt(self, proposal: Layout) -> str:
        """A column that could hide a charge, or make sales of purchases or trades of positions."""
        unread = {n: self.cells(n) for n in self.headings if n not in proposal.headings}
        days = [name for name, cells in unread.items() if cells and _DAY.match(cells[0])]
        if proposal.lists_positions:
            return next(iter(days), "")
        doubts = [
            name
            for name, cells in unread.items()
            if may_be_a_charge(name)
            and self._suits("fee", name)
            and any(map(_WITH_CENTS.search, cells))
        ]
        if "type" in proposal.columns:
            return next(iter(doubts), "")
        filled = [name for name, cells in unread.items() if cells]
        if bare(proposal.heading("date")) in PURCHASE_DATES:
            doubts += days + [n for n in filled if TYPE_WORDS.get(self.spelling(n)) == "sell"]
        elif not (self._says_directions(proposal) or self.is_signed(proposal.heading("quantity"))):
            doubts += filled + proposal.headings_of("price", "cost")[1:]
        return next(iter(doubts), "")

    def _says_directions(self, layout: Layout) -> bool:
        signed = layout.headings_of("amount", "total")
        return "debit" in layout.columns or any(map(self.is_signed, signed))

    def _suits(self, role: str, heading: str) -> bool:
        first = "".join(self.cells(heading)[:1])
        if role in SUMMED:
            return "%" not in self.spelling(heading) + first
        # "Valuta" is a currency in some languages, and a date in German.
        return role != "currency" or not _DAY.match(first)

    def _holds_types(self, heading: str) -> bool:
        cells = self.cells(heading)[:MOST_TYPES]
        return 2 * sum(bool(TYPE_WORDS.get(cell)) for cell in cells if len(cell) < 30) > len(cells)

    def completed(self, layout: Layout) -> Layout:
        """With a proposal for each type that it does not explain."""
        words = self.type_words(layout.columns.get("type", ""))
        proposed = {key: meaning for key in words if (meaning := TYPE_WORDS.get(key))}
        if not self._says_directions(layout):
            proposed = {
                key: kind
                for key, kind in proposed.items()
                if kind not in _BY_THE_SIGN and not AGAINST_THE_USUAL.search(key)
            }
        if "achat" in " ".join(words):
            # To a French bank a share's dividend is a coupon too.
            proposed |= {key: "dividend" for key in words if key.startswith("coupon")}
        return Layout(layout.columns, proposed | layout.types)


class UnmappedError(UnreadableFileError):
    """A table whose columns the user must explain."""

    def __init__(self, grid: Grid, cause: str) -> None:
        super().__init__(grid.file, cause)
        self.grid = grid


def type_key(text: str) -> str:
    return " ".join(folded(text[:300]).split())


def _first_of_each(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """One heading for a role, but every kind of charge. `Fee EUR` only repeats `Fee USD`."""
    firsts: dict[tuple[str, str], str] = {}
    for role, name in pairs:
        firsts.setdefault((role, bare(name) if role in SUMMED else ""), name)
    return [(role, name) for (role, _kind), name in firsts.items()]


def _keep_only_the_purchase(columns: dict[str, str]) -> None:
    """Beside what a lot cost, a mere price or value is today's."""
    if columns.keys() & {"cost", "paid"}:
        columns.pop("price", None)
    for role in ("amount", "total"):
        if "paid" in columns or bare(columns.get(role, "")) in VAGUE_AMOUNTS:
            columns.pop(role, None)


def _likelihood(names: Sequence[str]) -> tuple[int, int]:
    """A header has known words or, in another language, more words than any row."""
    known = len(set(map(role_of, names)) - {""})
    return known if known >= _TELLING else 0, sum(name[:1].isalpha() for name in names)
