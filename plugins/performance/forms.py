from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit
from stockmaniac.notation.fields import CurrencyField
from stockmaniac.pages.choosing import SecurityChoice
from stockmaniac.pages.forms import BookForm
from stockmaniac.plugins.performance.models import Benchmark

MOST_BENCHMARKS = 6


class BenchmarkForm(BookForm):
    folded = ("currency",)

    security = forms.CharField(
        label=_("Fund, index or share"),
        max_length=200,
        widget=forms.TextInput(
            {
                "list": "own_securities",
                "autocomplete": "off",
                "placeholder": _("Name, symbol or ISIN"),
            }
        ),
    )
    currency = CurrencyField(
        label=_("Currency of a new security"), blank_label=_("As the source says")
    )

    def __init__(self, request: Request) -> None:
        super().__init__(request, Scope.of(request.user))
        sent = (self.data.get(name, "") for name in ("security", "choice", "found"))
        self.choice = SecurityChoice(Ledger(self.scope), *sent)

    def clean_security(self) -> str:
        if Benchmark.objects.filter(security__owner=self.scope.owner).count() >= MOST_BENCHMARKS:
            message = _("The chart has room for %d benchmarks. Remove one first.")
            raise forms.ValidationError(message % MOST_BENCHMARKS)
        return self.choice.text

    def submit(self) -> bool:
        """A text that names none of the user's securities is searched for first."""
        return self.choice.is_made and super().submit()

    def book(self, edit: Edit) -> None:
        security = self.choice.security(edit, self.cleaned_data["currency"])
        Benchmark.objects.get_or_create(security=security)
