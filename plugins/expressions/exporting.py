from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from stockmaniac.expressions.models import NamedExpression
from stockmaniac.expressions.naming import checked_name, save_expression
from stockmaniac.importing.parts import Incoming, Item, Outgoing, Part, item_of, values_of

_FIELDS = ("name", "text", "in_positions", "in_watchlists")


def _write(outgoing: Outgoing) -> Iterator[Item]:
    return (
        item_of(each, *_FIELDS) for each in NamedExpression.objects.filter(owner=outgoing.owner)
    )


def _read(incoming: Incoming, item: Item) -> bool:
    """The text may use a name that comes later. If it stays wrong, the list says so."""
    expression = NamedExpression(owner=incoming.owner, **values_of(NamedExpression, item, *_FIELDS))
    expression.name = checked_name(expression.name)
    if NamedExpression.objects.filter(owner=incoming.owner, name=expression.name).exists():
        return False
    save_expression(expression)
    return True


PART = Part("expressions", _("Expressions"), [NamedExpression], _write, _read)
