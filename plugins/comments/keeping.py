"""Who reads and writes which comments."""

from datetime import date

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from stockmaniac.documents.targets import Target, demand_writable, within
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import StaleError
from stockmaniac.plugins.comments.models import Comment


def comments_within(
    scope: Scope, security: int | None = None, until: date | None = None
) -> QuerySet[Comment]:
    comments = Comment.objects.filter(within(scope, security), owner=scope.owner)
    return comments.filter(day__lte=until) if until else comments


def add(scope: Scope, target: Target, day: date, text: str) -> None:
    """The very same comment is kept once, however often it is sent."""
    demand_writable(scope, [target])
    columns = {"owner": scope.owner, "author": scope.viewer, "day": day, "text": text}
    with transaction.atomic():
        if not Comment.objects.filter(**columns, **target.columns).exists():
            Comment.objects.create(**columns, **target.columns)


def change(scope: Scope, comment: Comment, day: date, text: str) -> None:
    """Raises StaleError if its `version` is not the stored one."""
    _demand_right_to_change(scope, comment)
    same = Comment.objects.filter(pk=comment.pk)
    is_changed = same.filter(version=comment.version).update(
        day=day, text=text, version=comment.version + 1
    )
    if not is_changed and not same.filter(day=day, text=text).exists():
        raise StaleError


def may_change(scope: Scope, comment: Comment) -> bool:
    """Nobody's words are changed by another."""
    return scope.may_write and comment.author_id == scope.viewer.pk


def may_delete(scope: Scope, comment: Comment) -> bool:
    return may_change(scope, comment) or not scope.is_guest


def _demand_right_to_change(scope: Scope, comment: Comment) -> None:
    scope.demand_writing()
    if not may_change(scope, comment):
        raise PermissionDenied(_("Only its author may change a comment."))


def delete(scope: Scope, comment: Comment) -> None:
    if not may_delete(scope, comment):
        _demand_right_to_change(scope, comment)
    comment.delete()
