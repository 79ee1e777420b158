"""Decide, once, whether a security's trades and own prices already allow for its splits.

The question comes up when a split, a price or a trade arrives. The answer is stored with each
trade and price, and a "yes" is shown under "needs attention" until the user has seen it.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING

from django.db.models import F

from stockmaniac.accounting.entries import DELIVERIES, TRADES, Kind, SecurityTerms
from stockmaniac.accounting.prices import Closes, PriceHistory, trade_price
from stockmaniac.accounting.records import Terms
from stockmaniac.accounting.restating import AS_TRADED, judge_closes, judge_trade
from stockmaniac.accounting.series import Series
from stockmaniac.ledger import loading
from stockmaniac.ledger.models import OwnPrices, Security, Transaction

if TYPE_CHECKING:
    from stockmaniac.ledger.writing import Edit

_COUNTING_SHARES = {*TRADES, *DELIVERIES, Kind.TRANSFER}


def judge_restating(edit: "Edit", security_ids: Collection[int]) -> None:
    """Settle what the evidence now allows, for these securities."""
    securities = edit.scope.securities().filter(pk__in=security_ids)
    splits = loading.load_splits(securities).effective if security_ids else {}
    last_splits = {pk: known[-1].day for pk, known in splits.items() if known}
    if not last_splits:
        return
    undecided = _undecided(last_splits)
    unjudged = OwnPrices.objects.filter(security__in=last_splits, restated=None).exclude(packed=b"")
    in_question = {*undecided, *unjudged.values_list("security", flat=True)}
    if not in_question:
        return
    asked = list(securities.filter(pk__in=in_question))
    terms = Terms(
        edit.scope.owner.base_currency,
        {},
        {each.pk: SecurityTerms(each.currency, each.multiplier) for each in asked},
        loading.load_rates(edit.scope.owner.pk),
        splits,
    )
    for security in asked:
        prices = unjudged.filter(security=security).first()
        _judge(edit, terms, security, undecided[security.pk], prices)


def _undecided(last_splits: Mapping[int, date]) -> dict[int, list[Transaction]]:
    """By security, the transactions before its last split that have no verdict.

    Only a trade can give one, so a security without any is left out.
    """
    # Asked for the owner's too, SQLite would go through all of those.
    rows = Transaction.objects.filter(
        security__in=last_splits,
        deleted=False,
        portfolio__deleted=False,
        kind__in=_COUNTING_SHARES,
        restated=None,
    )
    earlier = [
        (pk, security, kind)
        for pk, security, kind, day in loading.rows_at_once(rows, "pk", "security", "kind", "day")
        if date.fromisoformat(day) < last_splits[security]
    ]
    traded = {security for _pk, security, kind in earlier if kind in TRADES}
    wanted = [pk for pk, security, _kind in earlier if security in traded]
    by_security = defaultdict(list)
    for _pk, transaction in sorted(Transaction.objects.in_bulk(wanted).items()):
        by_security[transaction.security_id or 0].append(transaction)
    return by_security


def is_restated(security: Security) -> bool:
    """Whether any of its trades or own prices is taken as restated."""
    trades = security.transactions.filter(deleted=False, restated__gt=F("day"))
    prices = security.own_prices.filter(restated__gt=AS_TRADED).exclude(packed=b"")
    return security.restating_to_confirm or trades.exists() or prices.exists()


def take_as_traded(edit: "Edit", security: Security) -> None:
    """Overrule the judgement: nothing of this security is restated."""
    for row in OwnPrices.objects.filter(security=security, restated__gt=AS_TRADED):
        edit.set_prices(security, row.series, AS_TRADED)
    restated = edit.scope.transactions().filter(security=security, restated__gt=AS_TRADED)
    edit.mark_restated(dict.fromkeys(restated, AS_TRADED))


def _judge(
    edit: "Edit",
    terms: Terms,
    security: Security,
    undecided: Sequence[Transaction],
    prices: OwnPrices | None,
) -> None:
    splits, verdicts = terms.splits[security.pk], []
    paid = {
        t: price
        for t in undecided
        if t.kind in TRADES and (price := trade_price(terms, t.as_entry()))
    }
    if prices:
        published = _traded_closes(terms, security, with_own=False)
        trades = Series.from_dates({trade.day: price for trade, price in paid.items()})
        if verdict := judge_closes(prices.series, splits, published, trades):
            edit.set_prices(security, prices.series, verdict)
            verdicts.append(verdict)

    closes = _traded_closes(terms, security, with_own=True)
    judged = {
        t: day for t, price in paid.items() if (day := judge_trade(t.day, price, closes, splits))
    }
    judged = _extend_to_same_files(judged, undecided)
    edit.mark_restated(judged)

    if any(verdict != AS_TRADED for verdict in [*verdicts, *judged.values()]):
        security.restating_to_confirm = True
        edit.save(security)


def _traded_closes(terms: Terms, security: Security, *, with_own: bool) -> Series:
    closes = loading.load_closes(Security.objects.filter(pk=security.pk)).get(security.pk, Closes())
    return PriceHistory.merge(
        terms, security.pk, closes if with_own else closes._replace(own=())
    ).points


def _extend_to_same_files(
    judged: dict[Transaction, date], undecided: Sequence[Transaction]
) -> dict[Transaction, date]:
    """A file that restates its trades also restates the rows that have no price to judge by."""
    imported = {verdict for transaction, verdict in judged.items() if transaction.fingerprint}
    if not imported or AS_TRADED in imported:
        return judged
    return {each: max(imported) for each in undecided if each.fingerprint} | judged
