"""What earlier imports have taught, above all the layouts of tables."""

from stockmaniac.accounts.models import User
from stockmaniac.importing.columns import Layout
from stockmaniac.importing.models import AccountRule, SecurityRule, TableRule
from stockmaniac.importing.statement import Statement


def all_rules(owner: User) -> list[object]:
    """To tell whether any has changed."""
    tables = (model.objects.filter(owner=owner) for model in (AccountRule, SecurityRule, TableRule))
    return [list(rules.order_by("pk").values_list()) for rules in tables]


def remembered_layouts(owner: User) -> dict[str, Layout]:
    """By the signature of their headings."""
    rules = TableRule.objects.filter(owner=owner)
    return {rule.signature: Layout(rule.columns, rule.types) for rule in rules}


def remember_layouts(owner: User, statement: Statement) -> None:
    for grid, layout in statement.layouts:
        TableRule.objects.update_or_create(
            owner=owner,
            signature=grid.signature,
            defaults={"columns": layout.columns, "types": layout.types},
        )
