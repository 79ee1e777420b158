from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.notation.fields import DayField
from stockmaniac.pages.attaching import AttachingForm, target_field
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


class CommentForm(AttachingForm):
    text = text_field(_("Comment"))
    day = DayField(label=_("Date"))
    version = forms.IntegerField(widget=forms.HiddenInput, required=False, max_value=2**30)

    def __init__(self, place: Place, comment: Comment | None) -> None:
        initial = vars(comment) if comment else {"day": place.day}
        super().__init__(place.request, place.book.scope, initial=initial)
        self.comment = comment
        if not comment:
            self.fields["target"] = target_field(place, _("About"))
            self.order_fields(["text", "target"])

    def store(self) -> None:
        day, text = self.cleaned_data["day"], self.cleaned_data["text"]
        if self.comment:
            self.comment.version = self.cleaned_data["version"] or 0
            keeping.change(self.scope, self.comment, day, text)
        else:
            keeping.add(self.scope, self.cleaned_data["target"], day, text)
