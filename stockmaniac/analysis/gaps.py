"""What a page's figures lack, in sentences."""

from collections.abc import Iterable, Iterator

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from stockmaniac.accounting.money import major_unit
from stockmaniac.accounting.valuation import Holdings
from stockmaniac.analysis.focus import Focus
from stockmaniac.notation import display


def gaps_of_period(focus: Focus) -> list[str]:
    """Also names currencies that lack a rate only before the last day."""
    performance, earlier = focus.performance, set()
    if performance.lacks_rate.any():
        day = performance.day_at(int(performance.lacks_rate.argmax()))
        earlier = set(focus.ledger.holdings(day).unconverted) | {
            major_unit(gap.currency)[0]
            for gap in focus.ledger.valuation.book.rate_gaps
            if gap.portfolio in focus.ledger.portfolios and focus.first <= gap.day <= focus.last
        }
    return list(gaps_of_day(focus, performance.end, earlier))


def gaps_of_day(focus: Focus, holdings: Holdings, currencies: Iterable[str] = ()) -> Iterator[str]:
    if unconverted := {*holdings.unconverted, *currencies}:
        yield _(
            "An exchange rate is missing for %s. Totals are incomplete without it, and figures "
            "that need it show a dash."
        ) % _listed(unconverted)
    if unpriced := {focus.ledger.records.securities[h.security].name for h in holdings.unpriced}:
        yield _("Left out, because there is no price: %s") % _listed(unpriced)
    for currency, rate in sorted(holdings.rates.items()):
        if rate.is_old(holdings.day):
            yield _("%(currency)s is converted at the rate of %(day)s.") % {
                "currency": currency,
                "day": display.day(rate.day),
            }


def _listed(names: Iterable[str]) -> str:
    return Truncator(", ".join(sorted(names))).chars(200)
