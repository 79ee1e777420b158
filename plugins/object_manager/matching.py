"""Find the listing of an imported security.

A ticker can mean different companies in different countries, and a search is loose. So a listing is
linked only if its closes fit the prices that the user traded at; otherwise the user is asked.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from stockmaniac.accounting.entries import TRADES
from stockmaniac.accounting.money import major_unit
from stockmaniac.accounting.prices import FRESH_DAYS, trade_price
from stockmaniac.accounting.series import Floats, Series
from stockmaniac.accounting.splits import ratios_until
from stockmaniac.accounts.models import User
from stockmaniac.ledger.listings import own_work_key, own_work_security
from stockmaniac.ledger.models import Security, Transaction
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import editing
from stockmaniac.market import screening
from stockmaniac.market.models import Listing
from stockmaniac.market.polling import QUOTES
from stockmaniac.market.sources import Hit, UnknownSymbolError, search, source_named
from stockmaniac.plugins.object_manager.linking import link
from stockmaniac.plugins.object_manager.models import Match
from stockmaniac.plugins.object_manager.subjects import subject
from stockmaniac.updater.work import Outcome, Subject, WorkKind

MATCHING = "matching"
MOST_CANDIDATES = 5
# How far, as a logarithm, the usual trade may lie from its day's close.
_WITH_ISIN, _WITH_TICKER, _WITH_TICKER_ALONE = 0.1, 0.04, 0.02
_FILLER = {"inc", "corp", "corporation", "company", "ltd", "plc", "group", "holding", "holdings"}
_FILLER |= {"the", "and", "etf", "ucits", "fund", "trust", "class", "shares", "acc", "dist"}


class Candidate(NamedTuple):
    hit: Hit
    deviation: float | None
    """Of the usual trade from its close; None where they cannot be compared."""

    @property
    def verdict(self) -> str:
        if self.deviation is None:
            return _("cannot be checked against your trades")
        if self.deviation <= _WITH_ISIN:
            return _("its prices are near those of your trades")
        return _("its prices do not fit your trades")


def unmatched() -> QuerySet[Security]:
    imported = Transaction.objects.filter(deleted=False).exclude(fingerprint="")
    unlisted = Security.objects.filter(listing=None, price_address=None, owner__is_active=True)
    return unlisted.exclude(match__is_settled=True).filter(
        Exists(imported.filter(security=OuterRef("pk")))
    )


def _wanted() -> set[str]:
    return set(map(own_work_key, unmatched().values_list("pk", flat=True)))


def _subjects(user: User) -> Iterator[Subject]:
    for row in unmatched().filter(owner=user).values_list("pk", "name", "symbol"):
        yield subject(*row)


def candidates_of(security: Security) -> list[Candidate]:
    """What the user is being asked about."""
    match = Match.objects.filter(security=security, is_settled=False).first()
    return [Candidate(Hit(*hit), off) for hit, off in match.candidates] if match else []


def _match_all(keys: Sequence[str]) -> dict[str, Outcome]:
    securities = unmatched().filter(pk__in=map(own_work_security, keys))
    return {own_work_key(security.pk): _match(security) for security in securities}


def _match(security: Security) -> Outcome:
    ledger = Ledger(Scope.of(security.owner))
    paid = _paid(ledger, security)
    by_isin = search(security.isin) if security.isin else []
    candidates, certain = [], []
    for hit in _likeliest_first(by_isin or _by_ticker(security), security):
        deviations = _deviations(ledger, security, hit, paid)
        candidates.append(Candidate(hit, float(np.median(deviations)) if len(deviations) else None))
        if _is_certain(security, hit, paid, deviations, by_isin=bool(by_isin)):
            certain.append(hit)
            if by_isin or hit.symbol == security.symbol.upper():
                break
    if certain and all(_is_named_alike(certain[0].name, hit.name) for hit in certain[1:]):
        best = certain[0]
        with editing(ledger.scope, "updater", automatic=True) as edit:
            # The user may have chosen for themselves meanwhile.
            for current in unmatched().filter(pk=security.pk):
                link(
                    edit,
                    current,
                    Listing.objects.get_or_create(source=best.source, symbol=best.symbol)[0],
                )
        return Outcome()
    if unmatched().filter(pk=security.pk).exists():
        Match.objects.update_or_create(security=security, defaults={"candidates": candidates})
    if not candidates:
        return Outcome(note=_("No listing was found, so your own prices and trades value it."))
    question = _("It is unclear which listing is meant. Choose it under “Securities”.")
    return Outcome(error=question, due=timezone.now() + timedelta(days=7))


def _paid(ledger: Ledger, security: Security) -> Series:
    """The prices of its trades, or without any its own prices."""
    trades = (e for e in ledger.records.replay.entries if e.security == security.pk)
    prices = {t.day: x for t in trades if t.kind in TRADES and (x := trade_price(ledger.terms, t))}
    paid = Series.from_dates(prices) if prices else ledger.prices(security.pk).points
    return paid[screening.is_price(paid.values)]


def _by_ticker(security: Security) -> list[Hit]:
    """A source writes BMW as BMW.DE, BRK.B as BRK-B, and the coin BTC as BTC-EUR."""
    ticker = security.symbol.upper()
    if ticker == security.isin:
        return []
    stem = re.sub(r"[./ ]", "[.-]", re.sub(r"[^\w./ -]", lambda m: re.escape(m[0]), ticker))
    spelling = re.compile(rf"{stem}(\.[A-Z]+|-{security.currency})?")
    return [hit for hit in search(ticker) if spelling.fullmatch(hit.symbol)]


def _likeliest_first(hits: Sequence[Hit], security: Security) -> list[Hit]:
    def unlikeness(hit: Hit) -> tuple[bool, bool]:
        is_foreign = major_unit(hit.currency)[0] != major_unit(security.currency)[0]
        return hit.symbol != security.symbol.upper(), is_foreign

    return sorted(hits, key=unlikeness)[:MOST_CANDIDATES]


def _deviations(ledger: Ledger, security: Security, hit: Hit, paid: Series) -> Floats:
    """Of each price that has a close beside it, whether it is as traded or restated."""
    if not len(paid):
        return np.zeros(0)
    since = date.fromordinal(paid.days[0]) - timedelta(FRESH_DAYS)
    try:
        history = source_named(hit.source).history(hit.symbol, since)
    except UnknownSymbolError:
        return np.zeros(0)
    closes = history.closes[screening.is_price(history.closes.values)]
    closes = ledger.terms.rates.convert(closes, history.currency, security.currency)
    paid = paid[screening.is_covered(paid.days, closes)]
    quotients = paid.values / closes.at(paid.days)
    restatings = [date.min, *(split.day for split in history.splits)]
    fits = [quotients * ratios_until(history.splits, paid.days, day) for day in restatings]
    deviations: Floats = abs(np.log(fits)).min(axis=0)
    return deviations


def _is_certain(
    security: Security, hit: Hit, paid: Series, deviations: Floats, *, by_isin: bool
) -> bool:
    if not len(deviations):
        return False
    usual, worst = np.median(deviations), np.quantile(deviations, 0.8)
    if by_isin:
        return bool(usual <= _WITH_ISIN)
    if usual > _WITH_TICKER or worst > _WITH_ISIN or 2 * len(deviations) < len(paid):
        return False
    # A stranger may happen to cost the same, but it does not also rise and fall alike.
    moves_alike = len(deviations) >= 3 and np.ptp(np.log(paid.values)) > 2 * _WITH_ISIN
    if security.name in {security.symbol, security.isin}:
        return bool(moves_alike or worst <= _WITH_TICKER_ALONE)
    return bool(moves_alike or _is_named_alike(security.name, hit.name))


def _is_named_alike(first: str, second: str) -> bool:
    words = [set(re.findall(r"\w{3,}", name.casefold())) - _FILLER for name in (first, second)]
    return first == second or bool(words[0] & words[1])


WORK = WorkKind(
    MATCHING,
    gettext_lazy("Finding listings"),
    wanted=_wanted,
    run=_match_all,
    every=timedelta(days=30),
    subjects=_subjects,
    part_of=QUOTES,
)
