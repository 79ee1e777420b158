"""What must hold for any book, selection and period."""

from dataclasses import replace
from decimal import Decimal

import pytest

from stockmaniac.accounting.gains import disposals
from stockmaniac.accounting.performance import Performance
from stockmaniac.accounting.records import Selection
from stockmaniac.accounting.replay import book_in_order, replay_security, traded_in_order
from stockmaniac.accounting.strands import replay
from stockmaniac.accounting.timeline import Timeline
from tests.support.random_books import DAYS, PORTFOLIOS, SECURITIES, RandomBook

CRUMB = Decimal("1e-12")


@pytest.fixture(scope="module", params=range(30))
def book(request):
    return RandomBook(request.param)


def performances(book):
    for _ in range(12):
        portfolios = frozenset(book.random.sample(PORTFOLIOS, book.random.randint(1, 3)))
        security = book.random.choice([None, None, book.random.choice(SECURITIES)])
        timeline = Timeline(book.valuation, Selection(portfolios, security), DAYS[-1])
        yield Performance(timeline, *sorted(book.random.choices(DAYS, k=2)))


def test_the_gain_is_the_sum_of_its_sources(book):
    for performance in performances(book):
        assert abs(performance.gain - sum(performance.sources)) < CRUMB


def test_the_daily_floats_agree_with_the_exact_figures(book):
    for performance in performances(book):
        values, inflows, outflows = (
            array[performance.days] for array in performance.timeline.course()
        )
        assert values[-1] == pytest.approx(float(performance.end.value.amount), abs=1e-6)
        assert (inflows - outflows)[1:].sum() == pytest.approx(
            float(performance.net_flows.amount), abs=1e-6
        )


def test_the_portfolios_gains_add_up_to_the_whole(book):
    def value_and_income(*portfolios):
        timeline = Timeline(book.valuation, Selection(frozenset(portfolios)), DAYS[-1])
        performance = Performance(timeline, DAYS[0], DAYS[-1])
        return (
            performance.end.value.amount
            + performance.sources.dividends
            + performance.sources.realized
        )

    assert abs(sum(map(value_and_income, PORTFOLIOS)) - value_and_income(*PORTFOLIOS)) < CRUMB


def test_the_lots_add_up_to_their_position(book):
    for position in book.valuation.book.positions.values():
        lots = position.lots
        assert abs(sum(lot.quantity for lot in lots.open) - lots.quantity) < CRUMB
        assert abs(sum(lot.cost for lot in lots.open) - lots.cost) < CRUMB
        assert all(lot.quantity * lots.quantity > 0 for lot in lots.open)


def test_one_security_replays_alone_as_it_does_in_the_book(book):
    whole = book.valuation.book
    for key, position in whole.positions.items():
        assert replay_security(whole, position.security).positions[key].steps == position.steps


def test_the_lots_gains_add_up_to_what_each_entry_realised(book):
    for posting in book.valuation.book.postings:
        lots = list(disposals(book.terms, [posting]))
        assert abs(sum(lot.proceeds - lot.cost for lot in lots) - posting.realized) < CRUMB


def test_returns_chain_across_periods(book):
    for whole in performances(book):
        if whole.twr is not None and whole.first < whole.last:
            middle = book.random.randrange(DAYS.index(whole.first), DAYS.index(whole.last))
            early = Performance(whole.timeline, whole.first, DAYS[middle])
            late = Performance(whole.timeline, DAYS[middle + 1], whole.last)
            assert (1 + early.twr) * (1 + late.twr) == pytest.approx(1 + whole.twr)


def test_booking_in_strands_is_booking_straight_through_also_after_an_edit(book):
    entries = list(book.entries)
    entries.remove(book.random.choice(entries))
    splits = {pk: each for pk, each in book.terms.splits.items() if book.random.random() < 0.7}
    terms = replace(book.terms, splits=splits)
    resumed = replay(terms, entries, book.valuation.book)
    straight = book_in_order(terms, traded_in_order(terms, entries))
    # As text, since an unknown amount equals nothing.
    assert repr(resumed.postings) == repr(straight.postings)
    assert resumed.positions.keys() == straight.positions.keys()
    for key, position in straight.positions.items():
        assert repr(resumed.positions[key].steps) == repr(position.steps)
    for key, account in straight.accounts.items():
        for ours, theirs in zip(resumed.accounts[key].steps, account.steps, strict=True):
            assert ours.day == theirs.day
            assert abs(ours.amount - theirs.amount) + abs(ours.booked - theirs.booked) < CRUMB
