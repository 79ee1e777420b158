from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.rebalancing import Shares
from stockmaniac.categories import groupings
from stockmaniac.categories.models import Assignment, Basis, Grouping, Targets
from stockmaniac.importing.parts import GoneError, Incoming, Item, Outgoing, Part, item_of


def _write(outgoing: Outgoing) -> Iterator[Item]:
    for grouping in Grouping.objects.filter(owner=outgoing.owner):
        yield item_of(grouping, "basis", "name") | {
            "weights": [
                {"security": each.security_id, "shares": each.stored_shares}
                for each in grouping.assignment_set.order_by("pk")
            ],
            "targets": [
                {"portfolios": _ids(each.portfolios), "shares": each.stored_shares}
                for each in grouping.targets_set.order_by("pk")
            ],
        }


def _read(incoming: Incoming, item: Item) -> bool:
    owner, basis = incoming.owner, Basis(item["basis"])
    is_new = not Grouping.objects.filter(owner=owner, basis=basis, name=item["name"]).exists()
    if basis == Basis.OWN:
        grouping = groupings.own_grouping(owner, item["name"])
    else:
        grouping = groupings.built_in_grouping(owner, basis)
    assigned = groupings.assigned_weights(grouping)
    securities = incoming.edit.scope.securities().in_bulk()
    for weights in item["weights"]:
        with suppress(GoneError):
            if (pk := incoming.id_of("security", weights["security"])) not in assigned:
                groupings.set_weights(grouping, securities[pk], _shares(weights))
                is_new = True
    for targets in item["targets"]:
        with suppress(GoneError):
            portfolios = [incoming.id_of("portfolio", pk) for pk in targets["portfolios"]]
            if not groupings.targets_of(grouping, portfolios):
                groupings.set_targets(grouping, _shares(targets), portfolios)
                is_new = True
    return is_new


def _ids(text: str) -> list[int]:
    return [int(pk) for pk in text.split(",") if pk]


def _shares(division: Item) -> Shares:
    return {name: Decimal(share) for name, share in division["shares"].items()}


GROUPINGS = Part(
    "groupings", _("Groupings and targets"), [Grouping, Assignment, Targets], _write, _read
)
