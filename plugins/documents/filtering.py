"""The library's search and filters."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from stockmaniac.documents import finding
from stockmaniac.documents.file_types import IMAGES, PDF
from stockmaniac.documents.models import Document
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.tax_rules import TaxCalendar
from stockmaniac.notation.fields import LongSelect, offer

UNASSIGNED = "none"


def _select(label: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, widget=LongSelect)


class FilterForm(forms.Form):
    q = forms.CharField(label=_("Name, description or text"), required=False)
    portfolio = _select(_("Portfolio"))
    security = _select(_("Security"))
    year = _select(_("Tax year"))
    type = _select(_("Type"))

    def __init__(self, scope: Scope, data: Any) -> None:
        super().__init__(data, auto_id="filter_%s")
        self._scope, self._calendar = scope, TaxCalendar(scope.viewer)
        self.fields["q"].widget = forms.SearchInput({"placeholder": self.fields["q"].label})
        portfolios = scope.portfolios().values_list("pk", "name")
        offered: dict[str, list[tuple[Any, Any]]] = {
            "portfolio": [("", _("All portfolios")), *portfolios, (UNASSIGNED, _("Not assigned"))],
            "security": [("", _("All securities")), *scope.securities().values_list("pk", "name")],
            "year": [("", _("All tax years")), *self._years()],
            "type": [
                ("", _("All types")),
                ("pdf", _("PDF")),
                ("image", _("Images")),
                ("other", _("Other")),
            ],
        }
        for name, choices in offered.items():
            offer(self.fields[name], choices)

    def matches(self) -> QuerySet[Document]:
        """Nothing if a filter is wrong, rather than more than was asked for."""
        if not self.is_valid():
            return Document.objects.none()
        chosen = self.cleaned_data
        documents = self._by_assignment(chosen["portfolio"], int(chosen["security"] or 0))
        if chosen["year"]:
            documents = finding.of_period(documents, *self._calendar.days(int(chosen["year"])))
        if chosen["type"] == "other":
            documents = documents.exclude(media_type__in=[PDF, *IMAGES])
        elif chosen["type"]:
            documents = documents.filter(
                media_type__in=[PDF] if chosen["type"] == "pdf" else IMAGES
            )
        return finding.matching(documents, chosen["q"])

    def _by_assignment(self, portfolio: str, security: int) -> QuerySet[Document]:
        if portfolio == UNASSIGNED:
            return Document.objects.none() if security else finding.unassigned(self._scope)
        if portfolio:
            return finding.attached(self._scope.only([int(portfolio)]), security)
        return (
            finding.attached(self._scope, security) if security else finding.reachable(self._scope)
        )

    def _years(self) -> list[tuple[int, str]]:
        today, scope = self._scope.viewer.today, self._scope
        dated = finding.reachable(scope).values_list("day", flat=True)
        booked = scope.owner.transaction_set.values_list("day", flat=True)
        ends = [dated.first(), dated.last(), booked.order_by("day").first(), today]
        years = [self._calendar.of(day) for day in ends if day]
        return [(y, self._calendar.label(y)) for y in range(max(years), min(years) - 1, -1)]
