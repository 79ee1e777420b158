"""What the user has dismissed under "needs attention". Its keys hold ids, which must change."""

from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from stockmaniac.importing.parts import GoneError, Incoming, Item, Outgoing, Part
from stockmaniac.ledger import proposals
from stockmaniac.ledger.attention import IDS_IN_DISMISSALS
from stockmaniac.ledger.models import Dismissal


def _write(outgoing: Outgoing) -> Iterator[Item]:
    keys = Dismissal.objects.filter(owner=outgoing.owner).values_list("key", flat=True)
    return ({"key": key} for key in keys.order_by("pk") if not proposals.is_mark(key))


def _read(incoming: Incoming, item: Item) -> bool:
    topic, *terms = item["key"].split(":")
    if topic not in IDS_IN_DISMISSALS:
        raise GoneError
    here = [
        str(incoming.id_of(kind, int(term))) if kind and term else term
        for kind, term in zip(IDS_IN_DISMISSALS[topic], terms, strict=True)
    ]
    return incoming.dismiss(":".join([topic, *here]))


DISMISSALS = Part("dismissals", _("Dismissed notices"), [Dismissal], _write, _read)
