"""What refers to a record, in the user's words."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import ForeignObjectRel, Model, Q
from django.utils.translation import gettext as _

from stockmaniac.ledger.models import OwnPrices, Record, Transaction
from stockmaniac.registry.contract import PluginApp
from stockmaniac.registry.hooks import Hook


class Incidental(NamedTuple):
    """Rows that StockManiac attaches to a record by itself, and that may go with it."""

    model: type[Model]
    which: Q = Q(pk__isnull=False)


INCIDENTAL = Hook[Incidental]()
INCIDENTAL.add(Incidental(OwnPrices, Q(packed=b"")), plugin=None)


def uses_of(records: Sequence[Record], leaving: Collection[int] = ()) -> dict[int, set[str]]:
    """By their ids, where they are used, apart from in the leaving transactions."""
    uses: dict[int, set[str]] = defaultdict(set)
    for relation in records[0]._meta.get_fields(include_hidden=True) if records else ():
        if isinstance(relation, ForeignObjectRel) and not relation.many_to_many:
            model, name = relation.field.model, relation.field.name
            rows = model._default_manager.filter(**{f"{name}__in": records})
            for incidental in (each for each in INCIDENTAL if each.model is model):
                rows = rows.exclude(incidental.which)
            if model is Transaction:
                for pk, used, deleted in rows.values_list("pk", name, "deleted"):
                    if pk not in leaving:
                        uses[used].add(_("History") if deleted else _("Transactions"))
            else:
                for used in set(rows.values_list(name, flat=True)):
                    uses[used].add(_place_of(model))
    return uses


def _place_of(model: type[Model]) -> str:
    app = model._meta.app_config
    if isinstance(app, PluginApp):
        return str(app.plugins[0].title)
    places = {"ledger": _("Transactions"), "categories": _("Categories")}
    return _("Prices") if model is OwnPrices else places.get(app.label, app.label)
