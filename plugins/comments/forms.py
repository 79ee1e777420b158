from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.ledger.writing import StaleError
from stockmaniac.notation.fields import DayField
from stockmaniac.pages.attaching import target_field
from stockmaniac.pages.place import Place
from stockmaniac.plugins.comments import keeping
from stockmaniac.plugins.comments.models import LONGEST_TEXT, Comment


def text_field(label: Any, *, required: bool = True) -> forms.CharField:
    return forms.CharField(
        label=label,
        required=required,
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("Markdown works: **bold**, - lists, [links](https://…)."),
    )


class CommentForm(forms.Form):
    text = text_field(_("Comment"))
    day = DayField(label=_("Date"))
    version = forms.IntegerField(widget=forms.HiddenInput, required=False, max_value=2**30)

    def __init__(self, place: Place, comment: Comment | None) -> None:
        sent = place.request.POST if place.request.method == "POST" else None
        initial = vars(comment) if comment else {"day": place.day}
        super().__init__(sent, initial=initial, label_suffix="")
        self._scope, self.comment = place.book.scope, comment
        if not comment:
            self.fields["target"] = target_field(place, _("About"))
            self.order_fields(["text", "target"])

    def submit(self) -> bool:
        if not self.is_bound:
            return False
        self._scope.demand_writing()
        if not self.is_valid():
            return False
        day, text = self.cleaned_data["day"], self.cleaned_data["text"]
        if not self.comment:
            keeping.add(self._scope, self.cleaned_data["target"], day, text)
            return True
        self.comment.version = self.cleaned_data["version"] or 0
        try:
            keeping.change(self._scope, self.comment, day, text)
        except StaleError as error:
            self.add_error(None, error)
        return not self.errors
