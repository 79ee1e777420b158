from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Changeset, Portfolio
from stockmaniac.notation.fields import DayField, offer

_LOOKUPS = {"since": "at__date__gte", "until": "at__date__lte"}


class FilterForm(forms.Form):
    portfolio = forms.MultipleChoiceField(
        label=_("Portfolios"), required=False, widget=forms.CheckboxSelectMultiple
    )
    by = forms.ChoiceField(
        label=_("Made by"),
        required=False,
        choices=[("", _("Anyone")), ("me", _("Me")), ("guests", _("Guests"))],
    )
    since = DayField(label=_("From"), required=False)
    until = DayField(label=_("To"), required=False)

    def __init__(self, data: Any, owner: User) -> None:
        super().__init__(data)
        self.owner = owner
        portfolios = [
            (each.pk, _("%s (deleted)") % each if each.deleted else each.name)
            for each in Portfolio.objects.filter(owner=owner)
        ]
        offer(self.fields["portfolio"], portfolios)

    def changesets(self) -> QuerySet[Changeset]:
        """The newest first. A field that is wrong filters nothing."""
        self.is_valid()
        found = Changeset.objects.filter(owner=self.owner).order_by("-pk")
        if chosen := self.cleaned_data.get("portfolio"):
            found = found.filter(pk__in=found.filter(portfolios__in=chosen).values("pk"))
        for name, lookup in _LOOKUPS.items():
            if value := self.cleaned_data.get(name):
                found = found.filter(**{lookup: value})
        if self.cleaned_data.get("by") == "guests":
            return found.exclude(actor=self.owner).exclude(actor_name="")
        return found.filter(actor=self.owner) if self.cleaned_data.get("by") else found
