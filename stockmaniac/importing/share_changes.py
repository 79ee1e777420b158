"""Book a split, merger or change of ISIN that a file gives only as shares coming and going.

A ratio holds for a whole position, and a split's for all of a user's portfolios. It is worked out
only where the book evidently has every share that the broker counted, or the user says so.
Otherwise the rows stay deliveries, which move exactly the shares that they name, whatever is added
to the history later.
"""

from copy import copy
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.money import ZERO
from stockmaniac.accounting.records import Replay
from stockmaniac.accounting.splits import Split, scaled, simplest_ratio
from stockmaniac.importing.choices import Choices
from stockmaniac.importing.fingerprints import derived
from stockmaniac.importing.outcome import Line, ProposedSplit
from stockmaniac.importing.reconciling import held
from stockmaniac.importing.split_evidence import (
    ROUNDING,
    Afterwards,
    Evidence,
    Proof,
    fitting_ratio,
)
from stockmaniac.importing.statement import ShareChange
from stockmaniac.ledger.models import Security, Transaction
from stockmaniac.notation import display
from stockmaniac.notation.numbers import ratio_text


@dataclass
class Settled:
    transactions: list[Transaction]
    remark: str = ""
    proposal: ProposedSplit | None = None


def settle(
    book: Replay,
    line: Line,
    securities: tuple[Security, Security],
    later: Afterwards,
    choices: Choices,
) -> Settled:
    """What stands for a row, given the book up to it."""
    delivery, change, (old, new) = line.transaction, line.row.change or ShareChange(), securities
    if new.pk != old.pk:
        return _merger(book, delivery, change, old, new)
    moved = (delivery.quantity or ZERO) * (1 if delivery.kind == Kind.DELIVER_IN else -1)
    extra = moved + change.received
    known = next((s for s in book.terms.splits.get(old.pk, ()) if s.is_near(delivery.day)), None)
    eve = min(delivery.day, known.day if known else delivery.day) - timedelta(1)
    before = held(book, delivery.portfolio_id, old.pk, eve)
    if known and known.ratio != 1:
        return _known_split(delivery, old, known.ratio, before, extra)
    after, is_partial = before + extra, change.received and abs(before + moved) > ROUNDING
    ratio = fitting_ratio(before, after, change.ratio) if min(before, after) > 0 else None
    if not ratio or is_partial:
        remark = _why_delivered(before, extra, delivery)
        return Settled(_free_delivery(delivery, extra), remark % _names(delivery, old, extra))
    split = _split(delivery, ratio, after - scaled(before, ratio))
    proof = Evidence(book, delivery, change, before, after, later).proof_of(ratio)
    if proof is Proof.CERTAIN:
        return Settled(split)
    key, is_likely = derived(f"split|{line.key}"), proof is Proof.LIKELY
    is_booked = key not in choices.not_splits if is_likely else key in choices.splits
    proposal = ProposedSplit(key, old, delivery.day, before, after, ratio, is_likely, is_booked)
    return Settled(split if is_booked else _free_delivery(delivery, extra), proposal=proposal)


def _known_split(
    delivery: Transaction, security: Security, ratio: Fraction, before: Decimal, extra: Decimal
) -> Settled:
    if abs(left_over := before + extra - scaled(before, ratio)) < 1:
        return Settled(_split(delivery, ratio, left_over))
    names = _names(delivery, security, extra)
    # A reverse split adds no shares and a split takes none, unless the row is the new total.
    is_total = abs(extra - scaled(before, ratio)) < 1
    if (extra > 0) != (ratio > 1) and not is_total:
        remark = _why_delivered(ZERO, extra, delivery)
        return Settled(_free_delivery(delivery, extra), remark % names)
    lacking = scaled(extra, 1 / (ratio - 1)) - before
    names["lacking"] = display.quantity(abs(lacking))
    remark = "" if is_total and ratio < 1 else _what_the_split_shows(lacking) % names
    return Settled(_split(delivery, ratio, ZERO), remark)


def _split(delivery: Transaction, ratio: Fraction, left_over: Decimal) -> list[Transaction]:
    split = as_action(delivery, Kind.SPLIT, ratio)
    split.portfolio_id, split.currency = None, ""
    if abs(left_over) <= ROUNDING:
        return [split]
    (fraction,) = _free_delivery(delivery, left_over)
    fraction.fingerprint = derived(delivery.fingerprint)
    return [split, fraction]


def _merger(
    book: Replay, delivery: Transaction, change: ShareChange, old: Security, new: Security
) -> Settled:
    given = delivery.quantity or ZERO
    if abs(held(book, delivery.portfolio_id, old.pk, delivery.day) - given) <= ROUNDING:
        merger = as_action(delivery, Kind.MERGER, Fraction(change.received) / Fraction(given))
        merger.to_security_id = new.pk
        is_new = all(security != new.pk for _portfolio, security in book.positions)
        ratio = fitting_ratio(given, change.received, change.ratio)
        if not (is_new and change.is_same_company and ratio):
            return Settled([merger])
        # The quote source will report this as a split of the new shares, and the two must be one.
        merger.day, merger.time, merger.ratio = delivery.day - timedelta(1), None, Fraction(1)
        renewed = copy(delivery)
        renewed.security_id, renewed.fingerprint = new.pk, derived(delivery.fingerprint)
        return Settled([merger, *_split(renewed, ratio, change.received - scaled(given, ratio))])
    arrival = copy(delivery)
    arrival.kind, arrival.security_id, arrival.quantity = Kind.DELIVER_IN, new.pk, change.received
    arrival.fingerprint, arrival.fee, arrival.tax = derived(delivery.fingerprint), None, None
    remark = _(
        "%(old)s became %(new)s on %(day)s, but the book did not hold the quantity that went "
        "(%(given)s). Both sides are booked as deliveries, and the new shares' cost is unknown."
    )
    names = {"old": old.symbol, "new": new.symbol, "day": display.day(delivery.day)}
    return Settled([delivery, arrival], remark % (names | {"given": display.quantity(given)}))


def as_action(delivery: Transaction, kind: Kind, ratio: Fraction) -> Transaction:
    other = copy(delivery)
    other.kind, other.ratio = kind, ratio
    other.quantity = other.price = other.restated = other.fee = other.tax = None
    return other


def _free_delivery(delivery: Transaction, quantity: Decimal) -> list[Transaction]:
    other = copy(delivery)
    other.kind = Kind.DELIVER_IN if quantity > 0 else Kind.DELIVER_OUT
    other.quantity, other.price = abs(quantity), ZERO if quantity > 0 else None
    return [other]


def _names(delivery: Transaction, security: Security, extra: Decimal) -> dict[str, str]:
    day = display.day(delivery.day)
    return {"name": security.name, "day": day, "extra": display.quantity(extra)}


def _what_the_split_shows(lacking: Decimal) -> str:
    if lacking > 0:
        return _(
            "%(name)s: by the split of %(day)s, the holding was %(lacking)s larger than the book "
            "knows of. Add that as an opening balance."
        )
    return _(
        "%(name)s: by the split of %(day)s, the holding was %(lacking)s smaller than in the book. "
        "A sale may be missing, or the portfolio has shares of another account."
    )


def _why_delivered(before: Decimal, extra: Decimal, delivery: Transaction) -> str:
    remark = _(
        "%(name)s: the shares that came or went on %(day)s (%(extra)s) are booked as a delivery "
        "without cost, since the file does not prove a split's ratio."
    )
    if before > 0 and before + extra > 0:
        split = Split(delivery.day, simplest_ratio(Fraction(before + extra) / Fraction(before)))
        if split.is_plain:
            advice = _(
                "If no purchase is missing it was %s: enter that split, and it counts instead."
            )
            return f"{remark} {advice % ratio_text(split.ratio)}"
    return remark
