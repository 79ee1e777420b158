from collections.abc import Sequence
from functools import partial

from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.valuation import Holding
from stockmaniac.accounts.administration import BELONGINGS, Belonging
from stockmaniac.accounts.models import User
from stockmaniac.expressions.models import NamedExpression
from stockmaniac.expressions.naming import HAS_COLUMNS, save_expression
from stockmaniac.expressions.watching import Watch
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.pages.columns import OWN_COLUMNS, Cell, Column
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.pages.expression_cells import expression_cells
from stockmaniac.pages.place import Place
from stockmaniac.plugins.expressions import exporting


def _columns(place: Place) -> list[Column]:
    if not place.request.preferences[HAS_COLUMNS]:
        return []
    watch = Watch(place.ledger, place.day, place.holdings)
    return [
        Column(f"is_{each.name}", each.title, partial(_cells, watch, each), importance=2)
        for each in watch.expressions
        if each.in_positions
    ]


def _cells(
    watch: Watch, expression: NamedExpression, place: Place, holdings: Sequence[Holding]
) -> list[Cell]:
    scenes = [watch.scene(each.security, each.portfolio) for each in holdings]
    return expression_cells(watch, expression, scenes)


def _count(user: User) -> int:
    return NamedExpression.objects.filter(owner=user).count()


def _fill_demo(user: User) -> None:
    for name, text, is_column in (
        ("off_high", "price / high(250) - 1", True),
        ("uptrend", "sma(50) > sma(200)", True),
        ("oversold", "uptrend and rsi(14) < 35", False),
    ):
        save_expression(NamedExpression(owner=user, name=name, text=text, in_watchlists=is_column))


OWN_COLUMNS.add(_columns, plugin="expressions")
BELONGINGS.add(Belonging(_("Expressions"), _count), plugin="expressions")
DEMO_DATA.add(_fill_demo, plugin="expressions")
EXPORT_PARTS.add(exporting.PART, plugin="expressions")
