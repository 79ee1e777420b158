"""Several columns of fees and taxes add up, but one of them may be the total of others."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import combinations

from stockmaniac.importing.columns import Layout
from stockmaniac.importing.headings import GENERAL_CHARGES, TOTAL_CHARGES
from stockmaniac.importing.roles import bare
from stockmaniac.importing.rows import Row, RowError

_MOST_PARTS = 10
_ROWS_COMPARED = 200
_ROUNDING = Decimal("0.011")

Figures = dict[str, Decimal]


class Charges:
    def __init__(self, layout: Layout, rows: Sequence[Row]) -> None:
        self._layout = layout
        names = layout.headings_of("fee", "tax")
        samples = list(_filled(rows, names))[:_ROWS_COMPARED] if len(names) > 1 else []
        self._repeats: dict[str, Sequence[str]] = {}
        """For a column, those that already say what it says."""
        for role in ("fee", "tax"):
            for name in layout.headings_of(role):
                self._look_for_parts(name, layout.headings_of(role), samples)

    def columns(self, row: Row, role: str) -> list[str]:
        """Those that count in this row."""
        return [
            name
            for name in self._layout.headings_of(role)
            if row.number(name) and not any(map(row.number, self._repeats.get(name, ())))
        ]

    def _look_for_parts(self, name: str, kindred: list[str], samples: list[Figures]) -> None:
        is_total = bare(name) in TOTAL_CHARGES
        candidates = self._layout.headings_of("fee", "tax") if is_total else kindred
        others = [each for each in candidates if each != name and each not in self._repeats]
        used = [each for each in others if any(row[each] for row in samples)][:_MOST_PARTS]
        # Two particular fees may well be equal.
        fewest = 1 if is_total or bare(name) in GENERAL_CHARGES else 2
        for count in range(len(used), fewest - 1, -1):
            for parts in combinations(used, count):
                if _is_sum(name, parts, samples):
                    self._repeats[name] = parts
                    return
        if is_total:
            self._repeats |= {each: [name] for each in others if each in kindred}


def _is_sum(name: str, parts: Sequence[str], samples: list[Figures]) -> bool:
    pairs = ((row[name], sum(row[part] for part in parts)) for row in samples)
    gaps = [abs(total - summed) for total, summed in pairs if summed]
    return bool(gaps) and max(gaps) < _ROUNDING and any(row[name] for row in samples)


def _filled(rows: Sequence[Row], names: list[str]) -> Iterator[Figures]:
    for row in rows:
        with suppress(RowError):
            if any((figures := {name: abs(row.number(name)) for name in names}).values()):
                yield figures
