"""The ranking's rows. As for the positions table, they are joined here, for speed."""

from collections.abc import Iterable
from html import escape

from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from stockmaniac.expressions.formulas import short_price
from stockmaniac.notation.display import money, percent
from stockmaniac.plugins.risk.ranking import LEVEL_TITLES, Ranking, Row
from stockmaniac.plugins.risk.whole import fixed


def table_rows(ranking: Ranking, rows: Iterable[Row]) -> SafeString:
    focus = ranking.exposure.focus
    levels = {level: escape(str(title)) for level, title in LEVEL_TITLES.items()}
    has_several, is_guest = len(focus.ledger.portfolios) > 1, focus.ledger.scope.is_guest
    query, set_one, html = escape(focus.query), escape(_("Set")), []
    for row in rows:
        detail = f"{row.security.symbol} · {row.portfolio}" if has_several else row.security.symbol
        stop, target = (short_price(float(each)) for each in (row.stop, row.target))
        drawdown, worst_drawdown = ranking.drawdowns(row)
        if not is_guest:
            url = reverse("risk:exit", args=[row.holding.portfolio, row.holding.security])
            stop = f'<a href="{url}{query}">{set_one if row.stop.is_nan() else stop}</a>'
        html.append(
            f'<tr class="{"shortposition" * (row.holding.quantity < 0)}">'
            f'<th scope="row">{escape(row.security.name)}<small>{escape(detail)}</small></th>'
            f'<td><span class="level level_{row.level}">{levels[row.level]}</span></td>'
            f'<td class="number">{percent(row.risk_share, 1)}</td>'
            f'<td class="number">{percent(row.weight, 1)}</td>'
            f'<td class="number">{percent(row.volatility, 1)}</td>'
            f'<td class="number">{fixed(row.beta)}</td>'
            f'<td class="number">{percent(drawdown, 1)}'
            f"<small>{percent(worst_drawdown, 1)}</small></td>"
            f'<td class="number">{stop}</td><td class="number">{target}</td>'
            f'<td class="number">{money(row.at_risk)}</td>'
            f'<td class="number">{fixed(row.reward_to_risk, 1)}</td></tr>'
        )
    return SafeString("".join(html))
