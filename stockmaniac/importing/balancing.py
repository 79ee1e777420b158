"""Bring the book in line with the positions and balances that are stated, typed or implied."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

from stockmaniac.accounting.records import Replay
from stockmaniac.importing import openings
from stockmaniac.importing.choices import Choices
from stockmaniac.importing.events import OPTION
from stockmaniac.importing.fingerprints import derived
from stockmaniac.importing.outcome import Opening, Outcome, Status, having_status
from stockmaniac.importing.placing import Placing
from stockmaniac.importing.problems import Guard, Source
from stockmaniac.importing.reconciling import Claim, differences
from stockmaniac.importing.statement import Statement
from stockmaniac.ledger.attention import short_key
from stockmaniac.ledger.cache import replay_within_edit
from stockmaniac.ledger.models import Dismissal, Portfolio, Security, Transaction
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.writing import Edit


class Balancing:
    def __init__(self, edit: Edit, placing: Placing, guard: Guard, outcome: Outcome) -> None:
        self._edit, self._placing, self._guard, self._outcome = edit, placing, guard, outcome
        self._typed: list[Claim] = []
        self._portfolios: dict[int, Portfolio] = {}
        self._dismissed = set(
            Dismissal.objects.filter(owner=placing.owner).values_list("key", flat=True)
        )
        self._has_proposed = False

    def book(self, statement: Statement, choices: Choices) -> None:
        """After the rows are written."""
        self._accept_short_sales()
        claims = self._outcome.claims
        for stated in statement.stated:
            with self._guard(stated.source):
                claims.append(self._placing.claim(stated))
        for stated in choices.holdings:
            with self._guard(stated.source):
                self._typed.append(self._placing.typed_claim(stated))
        if not statement.exports:  # whose owner has seen all this before
            self._portfolios = {each.pk: each for each in self._placing.accounts.placed.values()}
        binding = sorted((c for c in claims if c.stated.is_binding), key=lambda c: c.stated.day)
        self._bring_about_positions([claim for claim in binding if claim.security])
        self._bring_about_balances([claim for claim in binding if not claim.security])
        if len(binding) < len(claims) or self._typed or choices.openings:
            self._propose(self._replay(), list(self._edit.scope.securities()), choices)
            for opening in (each for each in self._outcome.openings if each.is_booked):
                self._write(Source(opening.transaction.note), opening.transaction)
        if self._typed:
            self._outcome.closings += openings.for_surpluses(self._replay(), self._typed)
            for closing in self._outcome.closings:
                self._write(Source(closing.note), closing)

    def compare(self, ledger: Ledger) -> None:
        """With the finished book, from which mere proposals come without a replay of their own."""
        book, securities = ledger.records.replay, list(ledger.securities.values())
        if not self._has_proposed:
            self._propose(book, securities, Choices())
        self._outcome.differences = differences(book, self._outcome.claims, securities, self._typed)

    def _accept_short_sales(self) -> None:
        """So that no missing purchase is looked for, now or under "Needs attention"."""
        new = having_status(self._outcome.lines, Status.NEW)
        if sold := {line.position for line in new if line.row.may_go_short}:
            for key, position in self._replay().positions.items():
                if key in sold and position.short_steps:
                    self._edit.dismiss(short_key(*key))
                    self._dismissed.add(short_key(*key))

    def _bring_about_positions(self, claims: Sequence[Claim]) -> None:
        for _day, of_one_day in groupby(claims, lambda claim: claim.stated.day):
            book = self._replay()
            for claim in of_one_day:
                self._write(claim.stated.source, claim.remedy(book))

    def _bring_about_balances(self, claims: Sequence[Claim]) -> None:
        """There can be hundreds, so the payments are added up instead of replayed."""
        if not claims:
            return
        book, paid = self._replay(), defaultdict[object, Decimal](Decimal)
        for claim in claims:
            rest = replace(
                claim,
                stated=claim.stated._replace(amount=claim.stated.amount - paid[claim.subject]),
            )
            self._write(claim.stated.source, rest.remedy(book))
            paid[claim.subject] += rest.lacking(book)

    def _propose(self, book: Replay, securities: list[Security], choices: Choices) -> None:
        claims = [claim for claim in self._outcome.claims if not claim.stated.is_binding]
        unmet = [each.claim for each in differences(book, claims, securities, self._typed)]
        known = [*self._outcome.claims, *self._typed]
        found = [
            (each, claim.stated.is_opening) for claim, each in openings.for_claims(book, unmet)
        ]
        found += [
            (each, False) for each in openings.for_shorts(book, self._unexplained_shorts(book))
        ]
        found += [
            (each, False)
            for each in openings.for_overdrafts(book, self._portfolios.values(), known)
        ]
        for opening, is_certain in found:
            subject = opening.security.symbol if opening.security else f"|{opening.currency}"
            key = derived(f"{opening.portfolio}|{subject}")
            self._outcome.openings.append(
                Opening(key, opening, is_certain or key in choices.openings, is_certain)
            )
        self._has_proposed = True

    def _unexplained_shorts(self, book: Replay) -> Iterator[tuple[Portfolio, Security]]:
        """Where positions are stated, those tell what is lacking. Options are often sold first."""
        stated = {claim.portfolio.pk for claim in self._outcome.claims if claim.security}
        typed = {claim.subject for claim in self._typed}
        securities = {each.pk: each for each in self._placing.names.matches.values()}
        for key, position in book.positions.items():
            portfolio, security = self._portfolios.get(key[0]), securities.get(key[1])
            if portfolio and security and position.short_steps:
                is_meant = security.multiplier == OPTION or short_key(*key) in self._dismissed
                if not (is_meant or portfolio.pk in stated or (portfolio, security) in typed):
                    yield portfolio, security

    def _write(self, source: Source, transaction: Transaction | None) -> None:
        if transaction:
            with self._guard(source):
                self._edit.add_transactions([transaction])
                self._outcome.added += 1

    def _replay(self) -> Replay:
        return replay_within_edit(self._placing.owner)
