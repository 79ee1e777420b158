from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.notation.fields import DayField
from stockmaniac.plugins.asset.models import TimeTag

MOST_TAGS = 200


class TimeTagForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), max_length=60, widget=forms.TextInput({"placeholder": _("House purchase")})
    )
    first = DayField(label=_("First day"))
    last = DayField(label=_("Last day"))

    def __init__(self, tag: TimeTag, data: Any) -> None:
        initial = {name: getattr(tag, name) for name in self.base_fields}
        super().__init__(data, initial=initial)
        self.tag = tag

    def clean(self) -> None:
        name, first, last = map(self.cleaned_data.get, self.fields)
        others = TimeTag.objects.filter(owner=self.tag.owner).exclude(pk=self.tag.pk)
        if first and last and last < first:
            self.add_error("last", _("The last day cannot be before the first."))
        if name and others.filter(name=name).exists():
            self.add_error("name", _("You have a time tag of this name already."))
        if others.count() >= MOST_TAGS:
            self.add_error(None, _("You can have %d time tags. Delete one first.") % MOST_TAGS)

    def save(self) -> None:
        vars(self.tag).update(self.cleaned_data)
        self.tag.save()
