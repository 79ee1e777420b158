"""Reading and setting groupings, weights and targets. What is refused is a ValidationError."""

from collections import defaultdict
from collections.abc import Collection
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from stockmaniac.accounting.rebalancing import Shares
from stockmaniac.accounts.models import User
from stockmaniac.categories.models import LONGEST_NAME, Basis, Division, Grouping
from stockmaniac.ledger.models import Security
from stockmaniac.notation import display


def groupings_of(owner: User) -> list[Grouping]:
    """The built-in ones, then the user's own."""
    stored = list(Grouping.objects.filter(owner=owner))
    by_basis = {each.basis: each for each in stored}
    built_in = [by_basis.get(b) or Grouping(owner=owner, basis=b) for b in Basis if b != Basis.OWN]
    return built_in + [each for each in stored if each.basis == Basis.OWN]


def built_in_grouping(owner: User, basis: str) -> Grouping:
    return Grouping.objects.get_or_create(owner=owner, basis=basis, name="")[0]


def own_grouping(owner: User, name: str) -> Grouping:
    """The user's grouping of that name, created if it is new."""
    return Grouping.objects.get_or_create(owner=owner, basis=Basis.OWN, name=_checked(name))[0]


def assigned_weights(grouping: Grouping) -> dict[int, Shares]:
    """By security."""
    return {a.security_id: a.shares for a in grouping.assignment_set.all()} if grouping.pk else {}


def set_weights(grouping: Grouping, security: Security, weights: Shares) -> None:
    """What they leave of 100% is unassigned. With none, the source's word holds again."""
    if security.owner_id != grouping.owner_id:
        raise ValidationError(_("This security belongs to someone else."))
    if stored := _storable({name: weight for name, weight in weights.items() if weight}):
        _stored(grouping).assignment_set.update_or_create(
            security=security, defaults={"stored_shares": stored}
        )
    elif grouping.pk:
        grouping.assignment_set.filter(security=security).delete()


def targets_of(grouping: Grouping, portfolios: Collection[int] = ()) -> Shares:
    """Those set for just these portfolios together; without any portfolio, for all."""
    found = grouping.pk and grouping.targets_set.filter(portfolios=_key(portfolios)).first()
    return found.shares if found else {}


def set_targets(grouping: Grouping, targets: Shares, portfolios: Collection[int] = ()) -> None:
    """Categories without a target share what is left of 100%."""
    if stored := _storable(targets):
        _stored(grouping).targets_set.update_or_create(
            portfolios=_key(portfolios), defaults={"stored_shares": stored}
        )
    elif grouping.pk:
        grouping.targets_set.filter(portfolios=_key(portfolios)).delete()


def category_names(grouping: Grouping) -> set[str]:
    """All that have a weight or a target."""
    return {name for division in _divisions(grouping) for name in division.stored_shares}


@transaction.atomic
def rename_categories(grouping: Grouping, names: dict[str, str]) -> None:
    """From old to new. Two that get one name are merged, and one that gets none is removed."""
    for division in _divisions(grouping):
        shares: dict[str, Decimal] = defaultdict(Decimal)
        for name, share in division.shares.items():
            shares[names.get(name, name)] += share
        shares.pop("", None)
        if not shares:
            division.delete()
        elif shares != division.shares:
            division.stored_shares = _storable(shares)
            division.save()


def _divisions(grouping: Grouping) -> list[Division]:
    return [*grouping.assignment_set.all(), *grouping.targets_set.all()] if grouping.pk else []


def _stored(grouping: Grouping) -> Grouping:
    """A built-in one gets its row with the first thing that is set."""
    grouping.pk = grouping.pk or built_in_grouping(grouping.owner, grouping.basis).pk
    return grouping


def _storable(shares: Shares) -> dict[str, str]:
    if not all(share.is_finite() and share >= 0 for share in shares.values()):
        raise ValidationError(_("A share cannot be negative."))
    if (total := sum(shares.values(), Decimal())) > 1:
        raise ValidationError(
            _("These add up to %s, which is over 100%%.") % display.percent(total)
        )
    return {_checked(name): str(share) for name, share in shares.items()}


def _checked(name: str) -> str:
    if not 0 < len(name.strip()) <= LONGEST_NAME or "\0" in name:
        raise ValidationError(_("A name needs from 1 to %d characters.") % LONGEST_NAME)
    return name.strip()


def _key(portfolios: Collection[int]) -> str:
    return ",".join(map(str, sorted(portfolios)))
