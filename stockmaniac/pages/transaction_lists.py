"""The filtered, paged lists of transactions in the editor pane."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from django import forms
from django.core.paginator import Page
from django.db.models import Q, QuerySet
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.entries import DELIVERIES, Kind
from stockmaniac.accounting.money import ONE
from stockmaniac.ledger.models import KIND_LABELS, Portfolio, Security, Transaction
from stockmaniac.notation import display
from stockmaniac.notation.fields import DayField, LongSelect, offer
from stockmaniac.notation.numbers import ratio_text
from stockmaniac.pages.additions import transaction_marks
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.place import Place
from stockmaniac.pages.transaction_form import TransactionForm

_PAYING = frozenset({Kind.BUY, Kind.WITHDRAWAL, Kind.FEE, Kind.TAX, Kind.EXCHANGE, Kind.TRANSFER})


def terms_in_words(row: Transaction) -> str:
    """Such as `Buy 10 × 12.50`, or `Split 4:1`."""
    words = [str(KIND_LABELS[Kind(row.kind)])]
    if row.ratio:
        words.append(ratio_text(row.ratio))
    if row.quantity:
        words.append(display.quantity(row.quantity))
    if row.quantity and row.price is not None:
        words.append(f"× {display.price(row.price)}")
    return " ".join(words)


@dataclass(frozen=True)
class Line:
    """A transaction in a list."""

    transaction: Transaction
    portfolio: Portfolio | None
    to_portfolio: Portfolio | None
    security: Security | None
    is_received: bool
    """A transfer from outside the listed portfolios."""
    marks: SafeString
    """What plugins add, such as comment boxes."""

    @property
    def title(self) -> str:
        """Its terms, and from where to where it leads."""
        row = self.transaction
        words = [terms_in_words(row)]
        if row.to_security:
            words.append(f"({row.security} → {row.to_security})")
        if row.to_portfolio_id:
            words.append(f"({self.portfolio or '…'} → {self.to_portfolio or '…'})")
        return " ".join(words)

    @property
    def remarks(self) -> Iterator[str]:
        row = self.transaction
        if row.fee:
            yield _("fee %s") % display.money(row.fee)
        if row.tax:
            yield _("tax %s") % display.money(row.tax)
        if row.settled:
            yield f"= {display.money(row.settled)} {row.settled_currency}"
        if row.restated and row.restated > row.day:
            yield str(_("restated"))

    @cached_property
    def total(self) -> Decimal | None:
        """The money that came (+) or went (-), in the transaction's currency."""
        entry = self.transaction.as_entry()
        gross = entry.gross(self.security.multiplier if self.security else ONE)
        if gross is None or (entry.quantity and entry.kind in {*DELIVERIES, Kind.TRANSFER}):
            return None
        if self.is_received:
            return gross
        return (-gross if entry.kind in _PAYING else gross) - entry.fee - entry.tax


class FilterForm(forms.Form):
    find = forms.CharField(label=_("Security or note"), required=False, widget=forms.SearchInput)
    type = forms.ChoiceField(label=_("Type"), required=False, widget=LongSelect)
    since = DayField(label=_("From"), required=False)
    until = DayField(label=_("To"), required=False)

    def __init__(self, data: Any, kinds: Sequence[Kind]) -> None:
        super().__init__(data, auto_id="filter_%s")
        offer(self.fields["type"], [("", _("All")), *((k.value, KIND_LABELS[k]) for k in kinds)])
        if len(kinds) == 1:
            del self.fields["type"]

    def apply(self, transactions: QuerySet[Transaction]) -> QuerySet[Transaction]:
        self.is_valid()
        for name, lookup in {"type": "kind", "since": "day__gte", "until": "day__lte"}.items():
            if value := self.cleaned_data.get(name):
                transactions = transactions.filter(**{lookup: value})
        if text := self.cleaned_data.get("find"):
            names = Q(security__name__icontains=text) | Q(security__symbol__icontains=text)
            transactions = transactions.filter(
                names | Q(security__isin__iexact=text) | Q(note__icontains=text)
            )
        return transactions


@dataclass(frozen=True)
class TransactionList:
    filter: FilterForm
    page: Page[Transaction]
    lines: list[Line]
    change_view: str | None
    """None where the viewer may not change them."""


def list_transactions(
    place: Place, form_class: type[TransactionForm], editor: str, *, whole_portfolio: bool = False
) -> TransactionList:
    """The selection's transactions of that form's kinds, up to the selected day, newest first."""
    user, scope = place.request.user, place.ledger.scope
    if place.position:
        scope = scope.only([place.position.portfolio])
    transactions = scope.transactions(splits=False)
    if Kind.SPLIT in form_class.kinds:  # they hold for all portfolios
        transactions |= place.book.scope.transactions().filter(portfolio=None)
    # The owner once more, so that the database looks them up by kind.
    transactions = form_class.select(transactions).filter(owner=scope.owner)
    if place.position and not whole_portfolio:
        security = place.position.security
        transactions = transactions.filter(Q(security=security) | Q(to_security=security))
    if place.is_past:
        transactions = transactions.filter(day__lte=place.day)
    form = FilterForm(place.request.GET, form_class.kinds)
    page = page_of(place.request, form.apply(transactions).order_by("-day", "-pk"))
    portfolios, securities = place.book.portfolios, place.book.records.securities
    lines = [
        Line(
            t,
            portfolios.get(t.portfolio_id or 0),
            portfolios.get(t.to_portfolio_id or 0),
            securities.get(t.security_id or 0),
            bool(t.to_portfolio_id) and not scope.includes(t.portfolio_id),
            marks,
        )
        for t, marks in zip(page, transaction_marks(place, page), strict=True)
    ]
    may_change = scope.may_write and editor in user.permitted
    return TransactionList(form, page, lines, f"{editor}:change" if may_change else None)
