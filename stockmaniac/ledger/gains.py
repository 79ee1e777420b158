"""A ledger's realised gains over a period, for tax."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from stockmaniac.accounting.gains import Disposal, GainTotals, disposals
from stockmaniac.accounting.records import Posting
from stockmaniac.ledger.models import Portfolio
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.tax_rules import LONG_TERM_MONTHS


@dataclass(frozen=True)
class Gains:
    ledger: Ledger
    first: date | None
    last: date
    security: int | None = None
    with_sheltered: bool = False

    @cached_property
    def left_out(self) -> list[Portfolio]:
        portfolios = self.ledger.portfolios.values()
        return [each for each in portfolios if each.tax_sheltered and not self.with_sheltered]

    @property
    def long_after(self) -> int:
        """In months."""
        return self.ledger.scope.viewer.preferences[LONG_TERM_MONTHS]

    @cached_property
    def lots(self) -> list[Disposal]:
        """In the order of their sales."""
        return list(disposals(self.ledger.terms, self._postings, self.long_after))

    @property
    def last_sale(self) -> date | None:
        return self._postings[-1].entry.day if self._postings else None

    @cached_property
    def total(self) -> GainTotals:
        return self.short_term.plus(self.long_term)

    @cached_property
    def short_term(self) -> GainTotals:
        return GainTotals.of([lot for lot in self.lots if not lot.is_long_term])

    @cached_property
    def long_term(self) -> GainTotals:
        return GainTotals.of([lot for lot in self.lots if lot.is_long_term])

    @cached_property
    def _postings(self) -> list[Posting]:
        inside = self.ledger.portfolios.keys() - {each.pk for each in self.left_out}
        return [
            posting
            for posting in self.ledger.records.replay.postings_between(
                self.first or date.min, self.last
            )
            if posting.matches
            and posting.portfolio in inside
            and self.security in {None, posting.security}
        ]
