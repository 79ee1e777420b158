from datetime import date

from stockmaniac.market import ecb
from stockmaniac.market.rates import seed_rates
from stockmaniac.updater.models import WorkItem
from tests.support.books import has

MON = date(2024, 3, 4)


def test_the_bundled_rates_serve_before_any_fetch(book):
    seed_rates()
    book.enter("1999-01-04 deposit amount=117.89 currency=USD")
    has(book.holdings("1999-01-04"), value="100.00")


def test_the_ecbs_own_file_is_read_with_its_gaps(samples):
    rates = ecb.read_history((samples / "data/prices/eurofxref-hist.zip").read_bytes())
    assert date.fromordinal(rates["RUB"].days[-1]) == date(2022, 3, 1)
    assert "" not in rates


def test_fetched_rates_show_at_once_and_remove_none(book, market, update):
    book.enter(f"{MON} deposit amount=100 currency=USD")
    market.rates = {MON: {"USD": 2}}
    update("rates")
    has(book.holdings(), value="50.00")
    market.rates = {date(2024, 3, 5): {"USD": 4}}
    update("rates")
    assert [book.holdings(day)["value"] for day in (MON, None)] == ["50.00", "25.00"]


def test_a_currency_that_the_ecb_lacks_comes_from_yahoo(book, market, update):
    book.enter(f"{MON} deposit amount=3400 currency=TWD")
    market.add("EURTWD=X", {MON: 34}, currency="TWD", zone="Europe/London")
    update("rates")
    has(book.holdings(), value="100.00")


def test_a_reply_that_is_no_zip_is_told_on_the_main_page(app, book, market, update):
    book.enter(f"{MON} deposit amount=1")
    market.failure = 200, b"<html>Maintenance</html>"
    update("rates")
    assert "Quotes are unavailable for exchange rates" in app.get("/").text


def test_a_private_address_is_refused_unless_allowed(db, market, update, settings):
    settings.ALLOW_PRIVATE_URLS = False
    update("rates")
    assert WorkItem.objects.get().last_error
    assert not market.requests
