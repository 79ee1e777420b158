from datetime import date, timedelta

import pytest

from stockmaniac.ledger.attention import Topic
from stockmaniac.ledger.writing import editing
from tests.support.books import has

BOUGHT, SPLIT = date(2024, 2, 1), date(2024, 3, 6)
BEFORE, AFTER = SPLIT - timedelta(1), SPLIT + timedelta(2)
PURCHASE = f"{BOUGHT} buy symbol=X quantity=100 price=40"
RESTATED_PURCHASE = f"{BOUGHT} buy symbol=X quantity=400 price=10"
TRADED = {BOUGHT: 40.4, BEFORE: 44, SPLIT: 11.2}
RESTATED = {BOUGHT: 10.1, BEFORE: 11, SPLIT: 11.2}


@pytest.fixture
def quoted(book, market, update):
    def fetch(ratio=(4, 1), closes=TRADED):
        market.add("X", closes, currency="EUR", splits={SPLIT: ratio})
        book.link("X")
        update("quotes")

    return fetch


def topics(book):
    return [concern.topic for concern in book.concerns()]


def test_the_sources_date_and_ratio_win_where_they_agree(book, quoted):
    book.enter(PURCHASE, f"{AFTER} split symbol=X quantity=4.002")
    quoted()
    has(book.held(SPLIT), quantity="400")
    assert not topics(book)


def test_splits_that_disagree_never_stack(book, quoted):
    book.enter(PURCHASE, f"{AFTER} split symbol=X quantity=5")
    quoted()
    has(book.held(), quantity="500")
    assert topics(book) == [Topic.DOUBTFUL_ENTRY]


def test_an_odd_ratio_waits_for_the_user(book, quoted):
    book.enter(PURCHASE)
    quoted((1046, 1000), {BOUGHT: 40.4, SPLIT: 39})
    has(book.held(BOUGHT), value="4040.00")
    has(book.held(), quantity="100")
    assert topics(book) == [Topic.ODD_SPLIT]
    book.enter(f"{SPLIT} split symbol=X quantity=1046:1000")
    has(book.held(), quantity="104.6")
    assert not topics(book)


@pytest.mark.parametrize("day", [BEFORE, SPLIT, AFTER])
@pytest.mark.parametrize(
    "deliveries",
    [["deliver_in quantity=300 price=0"], ["deliver_out quantity=100", "deliver_in quantity=400"]],
)
def test_delivered_split_shares_count_once(book, quoted, day, deliveries):
    book.enter(PURCHASE, *(f"{day} {delivery} symbol=X" for delivery in deliveries))
    quoted()
    has(book.held(), quantity="400", cost="4000.00")
    has(book.performance(), twr=pytest.approx(0.12))
    assert topics(book) == [Topic.DOUBTFUL_ENTRY]


def test_the_user_can_say_that_a_delivery_is_real(book, quoted):
    book.enter(PURCHASE, f"{AFTER} deliver_in symbol=X quantity=300 price=11")
    quoted()
    with editing(book.scope, "test") as edit:
        edit.dismiss(book.concerns()[0].dismissal)
    has(book.held(), quantity="700")


def test_a_restated_trade_is_not_split_again_when_the_split_arrives(book, quoted):
    book.enter(RESTATED_PURCHASE, f"{BEFORE} transfer symbol=X quantity=400 to_portfolio=Other")
    quoted()
    has(book.held(BOUGHT), quantity="100", value="4040.00")
    has(book.held(), portfolio="Other", quantity="400", cost="4000.00")
    assert topics(book) == [Topic.RESTATED]


def test_restated_own_prices_are_known_by_the_sources(book, quoted):
    book.enter(PURCHASE)
    book.closes("X", RESTATED)
    quoted()
    has(book.held(BEFORE), value="4400.00")


@pytest.mark.parametrize("purchase", [PURCHASE, RESTATED_PURCHASE])
@pytest.mark.parametrize("closes", [TRADED, RESTATED])
def test_without_a_source_the_jump_in_the_prices_decides(book, purchase, closes):
    book.enter(purchase, f"{SPLIT} split symbol=X quantity=4")
    book.closes("X", closes)
    assert [book.holdings(day)["value"] for day in TRADED] == ["4040.00", "4400.00", "4480.00"]


def test_a_declared_trade_is_not_judged_and_later_splits_still_apply(book):
    book.enter(
        f"{RESTATED_PURCHASE} restated={AFTER}",
        f"{SPLIT} split symbol=X quantity=4",
        "2024-09-02 split symbol=X quantity=2",
    )
    assert [book.held(day)["quantity"] for day in (BOUGHT, AFTER, None)] == ["100", "400", "800"]
    assert not topics(book)


def test_a_split_outlives_the_portfolio_that_it_was_imported_with(book):
    book.enter(PURCHASE, f"{SPLIT} split symbol=X quantity=4 portfolio=Other")
    with editing(book.scope, "test") as edit:
        edit.delete(book.portfolio("Other"))
    has(book.held(), quantity="400")


def test_a_tiny_rest_stays_unless_a_split_made_it(book):
    book.enter(
        f"{BOUGHT} buy symbol=X quantity=1.00000001 price=9",
        f"{AFTER} sell symbol=X quantity=1 price=9",
    )
    has(book.held(), quantity="0.00000001")
    book.enter(
        f"{BOUGHT} buy symbol=Y quantity=100 price=9",
        f"{SPLIT} split symbol=Y quantity=1:3",
        f"{AFTER} sell symbol=Y quantity=33.333333 price=27",
    )
    has(book.holdings(security="Y"), positions=[])
