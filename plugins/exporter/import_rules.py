"""What imports remember, so that the next file finds its portfolios after a move too."""

from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from stockmaniac.importing.headings import ROLES, TYPES
from stockmaniac.importing.models import AccountRule, SecurityRule, TableRule
from stockmaniac.importing.parts import Incoming, Item, Outgoing, Part, item_of, values_of


def _write(outgoing: Outgoing) -> Iterator[Item]:
    for account in AccountRule.objects.filter(owner=outgoing.owner, portfolio__deleted=False):
        yield item_of(account, "format", "account", "portfolio", "is_chosen")
    for match in SecurityRule.objects.filter(owner=outgoing.owner):
        yield item_of(match, "key", "security")
    for table in TableRule.objects.filter(owner=outgoing.owner):
        yield item_of(table, "signature", "columns", "types")


def _read(incoming: Incoming, item: Item) -> bool:
    if "account" in item:
        portfolio = incoming.id_of("portfolio", item["portfolio"])
        return AccountRule.objects.get_or_create(
            owner=incoming.owner,
            format=str(item["format"]),
            account=str(item["account"]),
            defaults={"portfolio_id": portfolio, "is_chosen": bool(item["is_chosen"])},
        )[1]
    if "security" in item:
        security = incoming.id_of("security", item["security"])
        return SecurityRule.objects.get_or_create(
            owner=incoming.owner, key=str(item["key"]), defaults={"security_id": security}
        )[1]
    columns = {role: str(item["columns"][role]) for role in ROLES if role in item["columns"]}
    types = {word: kind for word, kind in item["types"].items() if kind in {*TYPES, ""}}
    return TableRule.objects.get_or_create(
        owner=incoming.owner,
        **values_of(TableRule, item, "signature"),
        defaults={"columns": columns, "types": types},
    )[1]


IMPORT_RULES = Part(
    "import_rules",
    _("What imports remember"),
    [AccountRule, SecurityRule, TableRule],
    _write,
    _read,
)
