"""What must hold of the bridge, the contributions and the listing, for any book and period."""

from decimal import Decimal
from itertools import pairwise

import pytest

from stockmaniac.accounting.bridge import MARKET_SPANS, Bridge, Span
from stockmaniac.accounting.entries import CostMethod, Kind
from stockmaniac.accounting.money import rounded
from stockmaniac.accounting.performance import Performance
from stockmaniac.accounting.records import Selection
from stockmaniac.accounting.stretches import Stretches, Unit
from stockmaniac.accounting.timeline import Timeline
from tests.support.random_books import DAYS, PORTFOLIOS, RandomBook

CRUMB = Decimal("1e-6")


@pytest.fixture(scope="module")
def books():
    return [RandomBook(seed) for seed in range(100, 116)]


@pytest.fixture(scope="module")
def performances(books):
    found = []
    for book in books:
        for _ in range(8):
            portfolios = frozenset(book.random.sample(PORTFOLIOS, book.random.randint(1, 3)))
            timeline = Timeline(book.valuation, Selection(portfolios), DAYS[-1])
            found.append(Performance(timeline, *sorted(book.random.choices(DAYS, k=2))))
    return found


def test_the_books_have_every_kind_of_entry_and_cost_method(books):
    assert {entry.kind for book in books for entry in book.entries} == set(Kind) - {Kind.SPLIT}
    methods = {terms.cost_method for book in books for terms in book.terms.portfolios.values()}
    assert methods == set(CostMethod)


def test_the_lines_lead_from_start_to_end_before_any_rounding(performances):
    for bridge in map(Bridge, performances):
        assert abs(bridge.start + sum(bridge.exact.values()) - bridge.end) < Decimal("1e-12")


def test_the_lines_as_shown_add_up_to_the_cent(performances):
    for bridge in map(Bridge, performances):
        assert rounded(bridge.start) + sum(bridge.shown.values()) == rounded(bridge.end)
        for span, amount in bridge.shown.items():
            assert amount == rounded(amount)
            assert abs(amount - bridge.exact[span]) < Decimal("0.05")


def test_each_line_is_the_sum_of_those_of_the_periods_halves(
    performances,
):
    for whole in (each for each in performances if each.first < each.last):
        middle = (DAYS.index(whole.first) + DAYS.index(whole.last)) // 2
        early = Bridge(Performance(whole.timeline, whole.first, DAYS[middle])).exact
        late = Bridge(Performance(whole.timeline, DAYS[middle + 1], whole.last)).exact
        for span, amount in Bridge(whole).exact.items():
            assert abs(early[span] + late[span] - amount) < CRUMB


def test_a_booked_line_is_the_sum_of_its_transactions(performances):
    for bridge in map(Bridge, performances):
        for span in set(Span) - set(MARKET_SPANS):
            assert abs(sum(item.amount for item in bridge.items(span)) - bridge.exact[span]) < CRUMB


def test_a_securitys_gain_is_that_of_its_own_timeline_less_taxes(performances):
    for whole in performances[::3]:
        timeline = whole.timeline
        for pk, each in Bridge(whole).contributions.by_security.items():
            alone = Timeline(timeline.valuation, timeline.selection._replace(security=pk), DAYS[-1])
            assert (
                abs(Performance(alone, whole.first, whole.last).gain - each.taxes - each.gain)
                < CRUMB
            )


def test_the_securities_price_gains_add_up_to_that_line(performances):
    for bridge in map(Bridge, performances):
        parts = bridge.contributions.attributions(bridge.contributions.by_security).values()
        assert abs(sum(part.price_gain for part in parts) - bridge.exact[Span.PRICE_GAIN]) < CRUMB


def test_each_month_agrees_with_a_period_of_its_own(performances):
    for whole in performances:
        stretches = Stretches(whole, Unit.MONTH)
        months = [stretches[number] for number in range(len(stretches))]
        assert all((later.first - earlier.last).days == 1 for earlier, later in pairwise(months))
        for month in months:
            alone = Performance(whole.timeline, month.first, month.last)
            assert abs(month.gain - alone.gain) < CRUMB
            assert abs(month.value - alone.end.value.amount) < CRUMB
            if alone.money_at_work.any():
                assert month.twr == (None if alone.twr is None else pytest.approx(alone.twr))
