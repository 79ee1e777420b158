from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from stockmaniac.expressions.fields import MarginField
from stockmaniac.importing.parts import Incoming, Item, Outgoing, Part, item_of, values_of
from stockmaniac.plugins.risk.models import Exit

_FIELDS = ("stop", "target", "written", "trailing", "trailing_since", "saved")


def _write(outgoing: Outgoing) -> Iterator[Item]:
    exits = Exit.objects.filter(portfolio__in=outgoing.scope.portfolios()).order_by("pk")
    return (item_of(each, "portfolio", "security", *_FIELDS) for each in exits)


def _read(incoming: Incoming, item: Item) -> bool:
    position = {
        f"{kind}_id": incoming.id_of(kind, item[kind]) for kind in ("portfolio", "security")
    }
    values = values_of(Exit, item, *_FIELDS)
    MarginField().run_validators(values["trailing"])
    return Exit.objects.get_or_create(defaults=values, **position)[1]


PART = Part("stops", _("Stops and targets"), [Exit], _write, _read)
