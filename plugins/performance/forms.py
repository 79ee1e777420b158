from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit
from stockmaniac.pages.picking import PickingForm, search_field
from stockmaniac.plugins.performance.models import Benchmark

MOST_BENCHMARKS = 6


class BenchmarkForm(PickingForm):
    security = search_field(_("Fund, index or share"))

    def __init__(self, request: Request) -> None:
        super().__init__(request, Ledger(Scope.of(request.user)))

    def clean_security(self) -> str:
        if Benchmark.objects.filter(security__owner=self.scope.owner).count() >= MOST_BENCHMARKS:
            message = _("The chart has room for %d benchmarks. Remove one first.")
            raise forms.ValidationError(message % MOST_BENCHMARKS)
        return self.choice.text

    def book(self, edit: Edit) -> None:
        security = self.picked(edit)
        Benchmark.objects.get_or_create(security=security)
