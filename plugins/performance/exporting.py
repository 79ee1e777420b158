from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from stockmaniac.importing.parts import Incoming, Item, Outgoing, Part, item_of
from stockmaniac.plugins.performance.models import Benchmark


def _write(outgoing: Outgoing) -> Iterator[Item]:
    benchmarks = Benchmark.objects.filter(security__owner=outgoing.owner)
    return (item_of(each, "security") for each in benchmarks)


def _read(incoming: Incoming, item: Item) -> bool:
    security = incoming.id_of("security", item["security"])
    return Benchmark.objects.get_or_create(security_id=security)[1]


BENCHMARKS = Part("benchmarks", _("Benchmarks"), [Benchmark], _write, _read)
