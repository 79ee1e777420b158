"""The dividends that quote sources reported, set against a book."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from stockmaniac.accounting.claims import LATEST_PAYMENT, Claim, claims, unpaid
from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.income import YEAR, PerShare, part_withheld
from stockmaniac.accounting.money import rounded
from stockmaniac.accounting.records import Posting
from stockmaniac.ledger import proposals
from stockmaniac.ledger.loading import rows_at_once
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.reading import Ledger
from stockmaniac.market.models import ListingDividend
from stockmaniac.plugins.income.proposal import Proposal
from stockmaniac.plugins.income.received import PositionKey, by_position, payments_between


@dataclass(frozen=True)
class Dividends:
    """Those with an ex-date from `since` on."""

    ledger: Ledger
    since: date

    @cached_property
    def reported(self) -> dict[int, list[PerShare]]:
        """By security. Some earlier ones come too, since their payments may fall into the time."""
        listed = {pk: s.listing_id for pk, s in self.ledger.securities.items() if s.listing_id}
        if not listed:
            return {}
        rows = ListingDividend.objects.filter(
            listing__securities__owner=self.ledger.scope.owner,
            day__gte=self.since - timedelta(LATEST_PAYMENT),
        )
        by_listing = defaultdict(set)
        for listing, day, amount, code in rows_at_once(
            rows, "listing", "day", "amount", "currency"
        ):
            by_listing[listing].add(PerShare(date.fromisoformat(day), Decimal(amount), code))
        return {pk: sorted(by_listing[at]) for pk, at in listed.items() if at in by_listing}

    @cached_property
    def unbooked(self) -> list[Claim]:
        """Neither in the book nor dismissed. Their ex-date may still be to come."""
        if not self.reported:
            return []
        book, dismissed = self.ledger.records.replay, self.ledger.records.dismissed
        accepted = proposals.accepted(self.ledger.scope.owner).filter(kind=Kind.DIVIDEND)
        marks = dict(accepted.values_list("fingerprint", "pk"))
        due, settled = [], set()
        for claim in claims(book, self.reported):
            if marks and (entry := marks.get(claim_mark(claim))):
                settled.add(entry)
            else:
                due.append(claim)
        return [
            claim
            for claim in unpaid(book, due, settled)
            if claim.day >= self.since
            and self.ledger.scope.includes(claim.portfolio)
            and claim_mark(claim) not in dismissed
        ]

    def proposals(self, until: date) -> list[Proposal]:
        return [self._proposal(claim) for claim in self.unbooked if claim.day <= until]

    def withheld(self, portfolio: int, security: int) -> Decimal:
        """The part that tax took of the position's latest payment."""
        paid = self.recent_payments.get((portfolio, security), ())
        latest = max((posting.entry.day for posting in paid), default=None)
        return part_withheld([posting for posting in paid if posting.entry.day == latest])

    @cached_property
    def recent_payments(self) -> dict[PositionKey, list[Posting]]:
        today = self.ledger.scope.viewer.today
        first = min(self.since, today - YEAR) - timedelta(LATEST_PAYMENT)
        return by_position(payments_between(self.ledger, first, today))

    def _proposal(self, claim: Claim) -> Proposal:
        dividend = Transaction(
            kind=Kind.DIVIDEND,
            day=claim.day,
            portfolio=self.ledger.records.portfolios[claim.portfolio],
            security=self.ledger.records.securities[claim.security],
            amount=claim.amount,
            tax=rounded(claim.amount * self.withheld(claim.portfolio, claim.security)) or None,
            currency=claim.currency,
            fingerprint=claim_mark(claim),
        )
        return Proposal(dividend, claim.shares, claim.per_share)


def claim_mark(claim: Claim) -> str:
    return proposals.mark(claim.day, "dividend", claim.portfolio, claim.security)
