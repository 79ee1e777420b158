"""The field that takes files, and storing what it was sent."""

from collections.abc import Collection
from typing import IO, Any, cast

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from stockmaniac.accounts.middleware import Request
from stockmaniac.documents.cut_off import cut_off_file
from stockmaniac.documents.limits import RefusedError, largest_file, size_text
from stockmaniac.documents.storage_settings import LARGEST_REQUEST
from stockmaniac.documents.storing import store
from stockmaniac.documents.targets import Target
from stockmaniac.ledger.scope import Scope
from stockmaniac.pages.attaching import AttachingForm
from stockmaniac.registry.preferences import Preferences

FIELD = "documents"


class DropZone(forms.FileInput):
    template_name = "documents/drop_zone.html"
    allow_multiple_selected = True

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        largest = largest_file(self._preferences)
        return super().get_context(name, value, attrs) | {
            "were_sent": bool(value),
            "largest": largest,
            "largest_text": size_text(largest),
            "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
            "most_bytes": LARGEST_REQUEST,
            "most_bytes_text": size_text(LARGEST_REQUEST),
        }


class FilesField(forms.Field):
    """Refuses its form only if that was cut off. `store_sent` judges each file on its own."""

    def __init__(self, request: Request, *, required: bool = True) -> None:
        none_sent = {"required": _("Choose one or more files.")}
        super().__init__(
            label=_("Documents"),
            required=required,
            error_messages=none_sent,
            widget=DropZone(request.preferences),
        )
        self._request = request

    def validate(self, value: Any) -> None:
        if name := cut_off_file(self._request):
            cause = _("Its upload was cut off, so nothing was saved. Please send it again.")
            raise ValidationError(str(RefusedError(name, cause)))
        super().validate(value)


class UploadForm(AttachingForm):
    def __init__(self, request: Request, scope: Scope, target: forms.Field | None = None) -> None:
        super().__init__(request, scope)
        self._request = request
        if target:
            self.fields["target"] = target
        self.fields[FIELD] = FilesField(request)
        self.fields[FIELD].widget.attrs["data-send-at-once"] = True

    def store(self) -> None:
        target = self.cleaned_data.get("target")
        store_sent(self._request, self.scope, [target] if target else [])


def store_sent(request: Request, scope: Scope, targets: Collection[Target]) -> None:
    """Store the request's files, and say on the next page how each went."""
    new, known = 0, []
    for file in request.FILES.getlist(FIELD):
        name = (file.name or "").replace("%22", '"')  # as browsers send a quotation mark
        try:
            stored = store(scope, name, cast("IO[bytes]", file), targets)
        except RefusedError as refusal:
            messages.error(request, str(refusal))
        else:
            new += stored.is_new
            known += [] if stored.is_new else [_("“%s”") % stored.document]
    if new:
        text = ngettext("%d document is stored.", "%d documents are stored.", new)
        messages.success(request, text % new)
    if known:
        text = (
            _("The same content was there already, and is assigned here now: %s.")
            if targets
            else _("The same content was there already, and is not stored again: %s.")
        )
        messages.warning(request, text % ", ".join(known))
