"""Forms for weights, targets and groupings. Shares are typed in percent."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ONE
from stockmaniac.accounting.rebalancing import UNASSIGNED, Shares
from stockmaniac.accounts.middleware import Request
from stockmaniac.categories import groupings
from stockmaniac.categories.models import LONGEST_NAME, Basis, Grouping
from stockmaniac.categories.reported import name_of, title_of
from stockmaniac.ledger.models import Security
from stockmaniac.notation import display
from stockmaniac.notation.currencies import currency_code, is_currency
from stockmaniac.notation.fields import PercentField
from stockmaniac.pages.parameters import posted
from stockmaniac.plugins.allocation.division import Division

_SPARE_ROWS = 3


class _ShareField(PercentField):
    """Cleans to a ratio. Its initial value is text, which the privacy switch leaves readable."""

    def __init__(self, share: Decimal | None, label: str) -> None:
        initial = (
            "" if share is None else display.number_format().editable((share * 100).normalize())
        )
        super().__init__(required=False, initial=initial)
        self.widget.attrs["aria-label"] = label

    def to_python(self, value: Any) -> Decimal | None:
        percent = super().to_python(value)
        if percent is not None and not 0 <= percent <= 100:
            raise ValidationError(_("Enter a percentage from 0 to 100."))
        return percent and percent / 100


def _category_field(label: str, initial: str = "", placeholder: str = "") -> forms.CharField:
    attrs = {"aria-label": label, "list": "categories", "placeholder": placeholder}
    widget = forms.TextInput(attrs | {"autocomplete": "off"})
    return forms.CharField(
        label=label, required=False, max_length=LONGEST_NAME, initial=initial, widget=widget
    )


class _Form(forms.Form):
    def __init__(self, request: Request) -> None:
        super().__init__(posted(request))

    def store(self) -> None:
        raise NotImplementedError

    def submit(self) -> bool:
        """Store all of it or nothing, if it was sent. Says whether it is stored."""
        if not self.is_valid():
            return False
        try:
            with transaction.atomic():
                self.store()
        except ValidationError as error:
            self.add_error(None, error)
        return not self.errors


class _SharesForm(_Form):
    """Rows of a category and its percentage."""

    def __init__(self, request: Request, division: Division) -> None:
        super().__init__(request)
        self.division = division
        self._free_rows = 0

    @property
    def free_rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"name_{row}"], self[f"share_{row}"]) for row in range(self._free_rows)]

    def add_free_rows(self, shares: Shares) -> None:
        """One for each of these, and some empty ones."""
        for name, share in [*shares.items(), *[("", None)] * _SPARE_ROWS]:
            row, self._free_rows = self._free_rows, self._free_rows + 1
            self.fields[f"name_{row}"] = _category_field(
                _("Category"), title_of(name), _("Another category")
            )
            self.fields[f"share_{row}"] = _ShareField(share, _("Percent"))

    def typed_shares(self) -> Iterator[tuple[str, Decimal]]:
        for row in range(self._free_rows):
            title, share = self.cleaned_data[f"name_{row}"], self.cleaned_data[f"share_{row}"]
            if bool(title) != (share is not None):
                raise ValidationError(_("Each row needs both a category and a percentage."))
            if title:
                yield self._name(title), share

    def _name(self, title: str) -> str:
        if self.division.grouping.basis != Basis.CURRENCY:
            return name_of(title, self.division.known_names)
        if not is_currency(currency_code(title)):
            raise ValidationError(_("“%s” is not a currency’s code, such as USD.") % title)
        return currency_code(title)


class TargetsForm(_SharesForm):
    def __init__(self, request: Request, division: Division) -> None:
        super().__init__(request, division)
        self._categories = {each.name: each for each in division.categories}
        if division.grouping.basis == Basis.PORTFOLIO:
            names = [str(pk) for pk in division.ledger.portfolios]
        else:
            names = [name for name in self._categories if name != UNASSIGNED]
            self.add_free_rows({})
        # Fields go by name: quotes may reorder the categories while the form is open.
        self._fixed = {f"target_{name.encode().hex()}": name for name in names}
        for field, name in self._fixed.items():
            self.fields[field] = _ShareField(division.targets.get(name), division.title(name))

    @property
    def fixed_rows(self) -> list[tuple[str, Decimal | None, forms.BoundField]]:
        """Each category's title, its present share, and its field."""
        shares = {name: each.share for name, each in self._categories.items()}
        return [(self.division.title(n), shares.get(n), self[f]) for f, n in self._fixed.items()]

    def store(self) -> None:
        division = self.division
        fixed = ((name, self.cleaned_data[field]) for field, name in self._fixed.items())
        targets = _once_each(
            [*(pair for pair in fixed if pair[1] is not None), *self.typed_shares()]
        )
        total = sum(targets.values(), Decimal())
        if targets and total < ONE and division.values.keys() <= targets.keys():
            message = _("These add up to %s. Make that 100%%, or leave one empty for the rest.")
            raise ValidationError(message % display.percent(total))
        groupings.set_targets(division.grouping, targets, division.chosen_portfolios)


class WeightsForm(_SharesForm):
    def __init__(self, request: Request, division: Division, security: Security) -> None:
        super().__init__(request, division)
        self.security = security
        self.reported = division.reported.get(security.pk, {})
        self.add_free_rows(division.assigned.get(security.pk) or self.reported)

    def store(self) -> None:
        weights = _once_each(self.typed_shares())
        groupings.set_weights(
            self.division.grouping, self.security, {} if weights == self.reported else weights
        )


class AssignRow(NamedTuple):
    security: Security
    field: forms.BoundField | None
    """None for one that the user has split."""
    weights: str


class AssignForm(_Form):
    """One category for each of many securities."""

    def __init__(
        self, request: Request, division: Division, securities: Sequence[Security]
    ) -> None:
        super().__init__(request)
        self.division = division
        self.rows = [self._row(security) for security in securities]
        self.fields["others"] = _category_field(_("A category for all that are still without one"))

    def store(self) -> None:
        known = list(self.division.known_names)
        for security, field, _weights in self.rows:
            # A row that was not on the page when it was loaded is not an emptied one.
            if field is not None and field.name in self.data and field.name in self.changed_data:
                known.append(name := name_of(self.cleaned_data[field.name], known))
                groupings.set_weights(self.division.grouping, security, {name: ONE} if name else {})
        if name := name_of(self.cleaned_data["others"], known):
            grouping = self.division.grouping
            placed = groupings.assigned_weights(grouping).keys() | self.division.reported.keys()
            for pk, security in self.division.ledger.securities.items():
                if pk not in placed:
                    groupings.set_weights(grouping, security, {name: ONE})

    def _row(self, security: Security) -> AssignRow:
        assigned = self.division.assigned.get(security.pk, {})
        if assigned and ONE not in assigned.values():
            return AssignRow(security, None, _in_words(assigned))
        name, reported = f"security_{security.pk}", self.division.reported.get(security.pk, {})
        self.fields[name] = _category_field(security.name, _in_words(assigned), _in_words(reported))
        return AssignRow(security, self[name], "")


class GroupingForm(_Form):
    """Its name, and new names for its categories."""

    def __init__(self, request: Request, grouping: Grouping) -> None:
        super().__init__(request)
        self.grouping = grouping
        self.fields["name"] = forms.CharField(
            label=_("Name of the grouping"),
            max_length=LONGEST_NAME,
            initial=grouping.name,
            widget=forms.TextInput({"placeholder": _("Strategy, region, risk…")}),
        )
        names = sorted(groupings.category_names(grouping))
        self._categories = {f"category_{name.encode().hex()}": name for name in names}
        for field, name in self._categories.items():
            self.fields[field] = forms.CharField(
                label=_("Category “%s”") % name,
                required=False,
                max_length=LONGEST_NAME,
                initial=name,
            )

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        others = Grouping.objects.filter(owner=self.grouping.owner).exclude(pk=self.grouping.pk)
        if others.filter(name=name).exists():
            raise ValidationError(_("You have a grouping of this name already."))
        return name

    def store(self) -> None:
        self.grouping.name = self.cleaned_data["name"]
        self.grouping.save()
        names = {n: self.cleaned_data[f] for f, n in self._categories.items() if f in self.data}
        groupings.rename_categories(self.grouping, names)


def _once_each(pairs: Iterable[tuple[str, Decimal]]) -> Shares:
    shares = {}
    for name, share in pairs:
        if name in shares:
            raise ValidationError(_("“%s” is there twice.") % title_of(name))
        shares[name] = share
    return shares


def _in_words(weights: Shares) -> str:
    return ", ".join(
        title_of(name) if weight == ONE else f"{title_of(name)} {display.percent(weight, 0)}"
        for name, weight in sorted(weights.items(), key=lambda pair: -pair[1])
    )
