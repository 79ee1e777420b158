"""A logged change in the investor's words."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from django.db.models import Field
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from stockmaniac.accounting.money import exact
from stockmaniac.accounting.restating import AS_TRADED
from stockmaniac.accounting.series import Series
from stockmaniac.ledger.attachments import ATTACHMENTS
from stockmaniac.ledger.models import Change, Portfolio, Security, Transaction
from stockmaniac.ledger.states import State, differences, logged_fields, record_models, values_in
from stockmaniac.market.models import Listing
from stockmaniac.notation import display
from stockmaniac.notation.numbers import ratio_text
from stockmaniac.pages.transaction_lists import terms_in_words

_LABELS = {
    "kind": _("Type"),
    "day": _("Date"),
    "time": _("Time"),
    "portfolio_id": _("Portfolio"),
    "to_portfolio_id": _("To portfolio"),
    "security_id": _("Security"),
    "to_security_id": _("New security"),
    "quantity": _("Quantity"),
    "ratio": _("New shares to old"),
    "price": _("Price"),
    "amount": _("Amount"),
    "fee": _("Fee"),
    "tax": _("Tax"),
    "currency": _("Currency"),
    "settled": _("Settled amount"),
    "settled_currency": _("Settled in"),
    "cost_share": _("Share of the cost"),
    "lots": _("Chosen lots"),
    "acquired": _("Bought on"),
    "restated": _("Restated through"),
    "note": _("Note"),
    "name": _("Name"),
    "symbol": _("Symbol"),
    "isin": _("ISIN"),
    "multiplier": _("Multiplier"),
    "listing_id": _("Quoted as"),
    "cost_method": _("Cost method"),
    "tracks_cash": _("Track cash"),
    "tax_sheltered": _("Tax-sheltered"),
    "archived": _("Archived"),
    "restating_to_confirm": _("Restating to confirm"),
}
_NUMBERS: dict[str, Callable[[Decimal], str]] = {
    "quantity": display.quantity,
    "price": display.price,
    "multiplier": display.price,
    "cost_share": display.percent,
}
_UNSHOWN = frozenset({"deleted", "fingerprint"})


class Difference(NamedTuple):
    label: str
    before: str
    after: str


class Described(NamedTuple):
    action: str
    subject: str
    detail: str
    differences: Sequence[Difference] = ()


class Wording:
    """Describes some changes. It looks up the names that they need at once."""

    def __init__(self, changes: Sequence[Change]) -> None:
        states = [state for each in changes for state in (each.before, each.after) if state]

        def ids(*names: str) -> set[int]:
            return {state[name] for state in states for name in names if name in state}

        portfolios = Portfolio.objects.filter(pk__in=ids("portfolio_id", "to_portfolio_id"))
        listings = Listing.objects.filter(pk__in=ids("listing_id"))
        self._names: dict[object, dict[int, str]] = {
            Portfolio: dict(portfolios.values_list("pk", "name")),
            Security: _security_names(ids("security_id", "to_security_id")),
            Listing: dict(listings.values_list("pk", "symbol")),
        }

    def of(self, change: Change) -> Described:
        if change.points_after is not None:
            return self._series(change)
        before, after = change.before, change.after
        if change.table == ATTACHMENTS and before and after:
            ends = (self._names[Security].get(each["security_id"], "…") for each in (before, after))
            return Described(str(_("Moved")), str(_("Attachments")), " → ".join(ends))
        action = _action(before, after)
        shown = (before if action == "deleted" else after) or before or {}
        subject, detail = self._record(change.table, shown)
        changed = action == "changed" and change.table in record_models()
        found = list(self._differences(change.table, before or {}, shown)) if changed else []
        return Described(str(_ACTIONS[action]), subject, detail, found)

    def _record(self, table: str, state: State) -> tuple[str, str]:
        model = record_models().get(table)
        if model is None:  # its plugin has been removed
            return table, ""
        record = model(**values_in(model, state))
        places = [
            " → ".join(self._names[named].get(state[n], "…") for n in names if n in state)
            for named, names in (
                (Security, ("security_id", "to_security_id")),
                (Portfolio, ("portfolio_id", "to_portfolio_id")),
            )
        ]
        if isinstance(record, Transaction):
            return _joined(_title(record), places[0]), _joined(display.day(record.day), places[1])
        if isinstance(record, Portfolio):
            return record.name, str(_("Portfolio"))
        if isinstance(record, Security):
            return record.name, _joined(_("Security"), *record.other_names)
        return _joined(str(record), places[0]), places[1]

    def _differences(self, table: str, before: State, after: State) -> Iterator[Difference]:
        model, changed = record_models()[table], differences(before, after) - _UNSHOWN
        old, new = values_in(model, before), values_in(model, after)
        for name, field in logged_fields(model).items():
            if name in changed:
                label = _LABELS.get(name) or capfirst(field.verbose_name)
                yield Difference(str(label), *(self._text(field, v[name]) for v in (old, new)))

    def _text(self, field: "Field[Any, Any]", value: Any) -> str:
        if value in (None, "", [], AS_TRADED):
            return display.NOT_KNOWN
        if field.related_model:
            return self._names.get(field.related_model, {}).get(value, "…")
        if field.name == "lots" and display.hides_amounts():
            return display.HIDDEN
        if isinstance(value, Decimal):
            return _NUMBERS.get(field.name, display.money)(value)
        return str(dict(field.flatchoices).get(value, "")) if field.choices else _plain(value)

    def _series(self, change: Change) -> Described:
        gone, come = (Series.unpack(p or b"") for p in (change.points_before, change.points_after))
        days, state = come.over(gone).days, change.after or {}
        if "security_id" in state:
            subject = ngettext("%d price", "%d prices", len(days)) % len(days)
            subject = _joined(subject, self._names[Security].get(state["security_id"], "…"))
        else:
            subject = ngettext("%d rate", "%d rates", len(days)) % len(days)
            subject = _joined(subject, f"{state['base']}/{state['quote']}")
        span = dict.fromkeys(display.day(date.fromordinal(day)) for day in (days[0], days[-1]))
        action = "added" if not len(gone) else "changed" if len(come) else "deleted"
        old, new = (display.price(exact(s.values[0]) if len(s) else None) for s in (gone, come))
        found = [Difference(str(_("Value")), old, new)] if len(days) == 1 else []
        return Described(str(_ACTIONS[action]), subject, " – ".join(span), found)


_ACTIONS = {
    "added": _("Added"),
    "changed": _("Changed"),
    "deleted": _("Deleted"),
    "restored": _("Restored"),
}


def _action(before: State | None, after: State | None) -> str:
    if before is None or after is None:
        return "added" if before is None else "deleted"
    if bool(before.get("deleted")) == bool(after.get("deleted")):
        return "changed"
    return "deleted" if after.get("deleted") else "restored"


def _title(row: Transaction) -> str:
    """Such as `Buy 10 × 12.50 EUR`."""
    terms = terms_in_words(row)
    if row.quantity and row.price is not None:
        return f"{terms} {row.currency}"
    if row.amount is None:
        return terms
    return f"{terms}{' =' * bool(row.quantity)} {display.money(row.amount)} {row.currency}"


def _plain(value: object) -> str:
    if isinstance(value, bool):
        return str(_("Yes") if value else _("No"))
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, Fraction):
        return ratio_text(value)
    return display.day(value) if isinstance(value, date) else str(value)


def _joined(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def _security_names(ids: set[int]) -> dict[int, str]:
    """The log still knows those that were removed."""
    names = dict(Security.objects.filter(pk__in=ids).values_list("pk", "name"))
    removals = Change.objects.filter(
        table="security", row__in=ids - names.keys(), after__isnull=True
    )
    return names | {
        row: str((before or {})["name"]) for row, before in removals.values_list("row", "before")
    }
