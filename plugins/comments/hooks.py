from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.administration import BELONGINGS, Belonging
from stockmaniac.documents.targets import Target
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.ledger.models import Transaction
from stockmaniac.pages.additions import ROW_MARKS, TRANSACTION_FIELDS, AddedField
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.pages.place import Place
from stockmaniac.plugins.comments import keeping
from stockmaniac.plugins.comments.boxes import comment_boxes
from stockmaniac.plugins.comments.demo import fill_demo
from stockmaniac.plugins.comments.exporting import COMMENTS
from stockmaniac.plugins.comments.forms import text_field
from stockmaniac.plugins.comments.models import Comment


def _field(place: Place) -> forms.Field:
    return text_field(_("Add a comment"), required=False)


def _save(place: Place, transaction: Transaction) -> None:
    if text := place.request.POST.get("comment", "").strip():
        target = Target.of("transaction", transaction.pk)
        keeping.add(place.book.scope, target, max(place.day, transaction.day), text)


TRANSACTION_FIELDS.add(AddedField("comment", _field, _save, folded=True), plugin="comments")
ROW_MARKS.add(comment_boxes, plugin="comments")
BELONGINGS.add(
    Belonging(_("Comments"), lambda user: Comment.objects.filter(owner=user).count()),
    plugin="comments",
)
DEMO_DATA.add(fill_demo, plugin="comments")
EXPORT_PARTS.add(COMMENTS, plugin="comments")
