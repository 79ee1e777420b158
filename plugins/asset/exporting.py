from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from stockmaniac.importing.parts import Incoming, Item, Outgoing, Part, item_of, values_of
from stockmaniac.plugins.asset.models import TimeTag

_FIELDS = ("name", "first", "last")


def _write(outgoing: Outgoing) -> Iterator[Item]:
    return (item_of(tag, *_FIELDS) for tag in TimeTag.objects.filter(owner=outgoing.owner))


def _read(incoming: Incoming, item: Item) -> bool:
    values = values_of(TimeTag, item, *_FIELDS)
    if values["last"] < values["first"]:
        raise ValueError(item)
    return TimeTag.objects.get_or_create(
        owner=incoming.owner, name=values["name"], defaults=values
    )[1]


TIME_TAGS = Part("time_tags", _("Time tags"), [TimeTag], _write, _read)
