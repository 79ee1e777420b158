"""Keeping a user's named expressions, so that nothing that uses one is left broken."""

from collections.abc import Callable, Iterable, Iterator

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from stockmaniac.accounts.models import User
from stockmaniac.expressions.alert_kinds import check_alerts
from stockmaniac.expressions.checking import EXAMPLES
from stockmaniac.expressions.formulas import Use, usable
from stockmaniac.expressions.grammar import KEYWORDS, NAME
from stockmaniac.expressions.models import NamedExpression
from stockmaniac.expressions.vocabulary import NAMES
from stockmaniac.expressions.watching import Definitions
from stockmaniac.registry.hooks import Hook
from stockmaniac.registry.setting_types import Flag

MOST_EXPRESSIONS = 100

# A setting, though on no page, so that the main page of a user without any needs no query.
HAS_COLUMNS = Flag("expressions.has_columns", "", default=False)

TEXTS_IN_USE = Hook[Callable[[User], Iterable[tuple[str, Use]]]]()
"""Each gives the expressions and limits that a plugin keeps for a user."""


def checked_name(typed: str) -> str:
    """“Off high” becomes off_high."""
    name = "_".join(typed.lower().split())
    if not NAME.fullmatch(name):
        raise ValidationError(_("Begin with a letter, and use only a to z, digits and _."))
    if name in {*KEYWORDS, *EXAMPLES, *(each.name for each in NAMES)}:
        raise ValidationError(_("“%s” already has a meaning in expressions.") % name)
    return name


@transaction.atomic
def save_expression(expression: NamedExpression) -> None:
    others = NamedExpression.objects.filter(owner=expression.owner).exclude(pk=expression.pk)
    if others.filter(name=expression.name).exists():
        raise ValidationError({"name": _("You already have an expression of this name.")})
    if others.count() >= MOST_EXPRESSIONS:
        raise ValidationError(_("You can have %d expressions.") % MOST_EXPRESSIONS)
    _change(expression.owner, expression.save)


@transaction.atomic
def delete_expression(expression: NamedExpression) -> None:
    _change(expression.owner, NamedExpression.objects.filter(pk=expression.pk).delete)


def _change(user: User, change: Callable[[], object]) -> None:
    before = definitions_of(user)
    change()
    after = definitions_of(user)
    for text, use in _texts(user, after):
        if (worked := usable(text, before, use)) and not usable(text, after, use):
            message = _("“%s” uses this expression, and would stop working. Change that first.")
            raise ValidationError(message % worked.shown())
    columns = NamedExpression.objects.filter(owner=user, in_positions=True)
    user.preferences[HAS_COLUMNS] = columns.exists()
    check_alerts(user)


def definitions_of(user: User) -> Definitions:
    return frozenset(NamedExpression.objects.filter(owner=user).values_list("name", "text"))


def _texts(user: User, definitions: Definitions) -> Iterator[tuple[str, Use]]:
    yield from ((text, Use.ANY) for _name, text in definitions)
    for texts_of in TEXTS_IN_USE:
        yield from texts_of(user)
