import csv
import io

import pytest

from stockmaniac.accounts.privacy import PRIVACY_COOKIE
from stockmaniac.documents.storing import store
from stockmaniac.documents.targets import Target
from stockmaniac.ledger.models import Share
from tests.news.reader import add
from tests.support.api import Api, token_for
from tests.support.books import has
from tests.support.feeds import Site, rss


def test_holdings_are_exact_strings_for_any_day(api, held):
    now = api.get("holdings")
    has(now, currency="EUR", value="348.00", complete=True)
    has(now["positions"][0], symbol="X", quantity="6", cost="30.60", value="48.00", price="8")
    has(now["positions"][0], security_id=held.security("X").pk, portfolio_id=held.portfolio().pk)
    has(api.get("holdings?date=2024-01-31"), value="50.00", date="2024-01-31")
    has(api.get(f"holdings?portfolio={held.portfolio('Side').pk}"), value="300.00")
    has(api.get(f"holdings?security={held.security('X').pk}"), value="48.00")


def test_performance_covers_both_days_of_its_period(api, held):
    report = api.get(f"performance?from=2024-03-01&to=2024-06-03&portfolio={held.portfolio().pk}")
    has(report, start_value="50.00", end_value="48.00", dividends="2.50", gain="28.50")
    has(report, to="2024-06-03", realized="7.60")
    assert api.get("performance")["from"] == "2024-01-02"


def test_the_privacy_switch_hides_nothing(api, held):
    api.client.cookies[PRIVACY_COOKIE] = "yes"
    assert api.get("holdings")["value"] == "348.00"


def test_holdings_as_csv_hold_cash_and_no_formula(api, book):
    book.load("symbol,name,currency\nX,=1+1,EUR")
    book.enter("2024-01-02 deposit amount=100", "2024-01-02 buy symbol=X quantity=2 price=5")
    rows = csv.DictReader(io.StringIO(api.send("GET", "holdings.csv").content.decode("utf-8-sig")))
    assert [(r["name"], r["quantity"], r["value"]) for r in rows] == [
        ("'=1+1", "2", "10.00"),
        ("Cash", "90.00", "90.00"),
    ]


def test_lists_come_in_pages(api, held):
    first, second = (api.get(f"transactions?page_size=3&page={n}") for n in (1, 2))
    assert [each["type"] for each in first["items"]] == ["buy", "buy", "sell"]
    assert (first["next_page"], second["next_page"]) == (2, None)
    has(second["items"][0], type="dividend", amount="2.5", symbol="X", price=None)


def test_transactions_are_filtered(api, held):
    def days(query):
        return [each["date"][5:] for each in api.get(f"transactions?{query}")["items"]]

    assert days("type=sell&type=dividend") == days("from=2024-03-01") == ["03-01", "04-02"]
    assert days(f"security={held.security('X').pk}&to=2024-03-01") == ["01-02", "03-01"]
    assert days(f"portfolio={held.portfolio('Side').pk}") == ["02-01"]


def test_securities_and_their_prices(api, held):
    (found,) = api.get("securities?q=x")["items"]
    assert found == api.get(f"securities/{found['id']}")
    has(found, symbol="X", isin=None, multiplier="1")
    assert api.get(f"securities/{found['id']}/prices?from=2024-02-01")["items"] == [
        {"date": "2024-03-01", "close": "7"},
        {"date": "2024-06-03", "close": "8"},
    ]


def test_a_shared_portfolio_is_listed_and_stays_out_of_the_totals(held, outsider):
    share = Share.objects.create(portfolio=held.portfolio(), guest=outsider)
    guest, path = Api(token_for(outsider)), f"holdings?portfolio={share.portfolio_id}"
    (listed,) = guest.get("portfolios")["items"]
    has(listed, name="Main", shared_by="owner", may_write=False)
    assert (guest.get("holdings")["value"], guest.get(path)["value"]) == ("0.00", "48.00")
    share.delete()
    guest.get(path, 404)


def test_documents_are_searched_and_downloaded(api, held):
    target = Target.of("position", held.portfolio().pk, held.security("X").pk)
    store(held.scope, "contract note.txt", io.BytesIO(b"Ten of X"), [target])
    store(held.scope, "letter.txt", io.BytesIO(b"Hello"))
    (found,) = api.get("documents?q=contract")["items"]
    assert api.get(f"documents?security={held.security('X').pk}")["items"] == [found]
    has(found["attached_to"][0], portfolio_id=held.portfolio().pk, transaction_id=None)
    assert api.send("GET", f"documents/{found['id']}/file").getvalue() == b"Ten of X"


def test_news_is_searched(api, app, book, market):
    book.load("symbol,name,currency\nACME,Acme Rockets Inc.,EUR")
    add(app, Site().serve("/feed", rss("Acme Rockets launches", "Fuel costs more")))
    assert [each["title"] for each in api.get("news?q=fuel")["items"]] == ["Fuel costs more"]
    (story,) = api.get(f"news?unread=true&security={book.security('ACME').pk}")["items"]
    has(story, title="Acme Rockets launches", symbols=["ACME"], starred=False)


@pytest.mark.parametrize(
    ("method", "path", "status", "code", "fields"),
    [
        ("GET", "holdings?date=31.12.2024", 422, "invalid", ["date"]),
        ("GET", "holdings?portfolio=1,2", 422, "invalid", ["portfolio.0"]),
        ("GET", "holdings?portfolo=1", 422, "invalid", ["portfolo"]),
        ("GET", "performance?from=2024-02-01&to=2024-01-01", 422, "invalid", ["from"]),
        ("GET", "holdings?portfolio=999", 404, "not_found", []),
        ("GET", "nothing", 404, "not_found", []),
        ("PUT", "holdings", 405, "wrong_method", []),
    ],
)
def test_errors_have_one_shape(api, method, path, status, code, fields):
    error = api.refusal(status, method, path)
    assert (error["code"], list(error["fields"]), bool(error["message"])) == (code, fields, True)
