import io

import pytest

from stockmaniac.documents.models import Assignment
from stockmaniac.documents.storing import store
from stockmaniac.documents.targets import Target
from stockmaniac.ledger.models import Changeset
from stockmaniac.plugins.comments.models import Comment
from stockmaniac.plugins.object_manager.models import Match, PriceAddress
from tests.market.days import MON, THU, TUE, WED
from tests.support.books import has
from tests.support.pages import errors, send

TRADES = f"{MON} buy symbol=OLD quantity=10 price=40", f"{TUE} buy symbol=NEW quantity=5 price=42"


@pytest.fixture
def merge(app, book):
    book.enter(*TRADES)

    def press():
        page = app.get(f"/object_manager/{book.security('OLD').pk}/merge/")
        return send(page, "merge_form", into=book.security("NEW").pk)

    return press


def test_orders_and_prices_move_and_a_repeated_import_adds_nothing(book, merge):
    book.closes("OLD", {WED: 43, THU: 1})
    book.closes("NEW", {THU: 44})
    merge()
    assert book.enter(*TRADES, f"{THU} buy symbol=OLD quantity=1 price=44").added == 1
    has(book.held(WED), symbol="NEW", quantity="15", cost="610.00", value="645.00")
    has(book.held(), quantity="16", value="704.00")
    assert book.scope.securities().count() == 1


def test_the_splits_and_closes_of_a_listing_that_goes_are_kept(book, merge, market, update):
    market.add("OLD", {MON: 41, TUE: 21}, currency="EUR", splits={TUE: (2, 1)})
    market.add("NEW", {THU: 22}, currency="EUR")
    book.link("OLD")
    book.link("NEW")
    update("quotes")
    merge()
    has(book.held(MON), value="410.00")
    has(book.held(), quantity="25", value="550.00")


def test_what_plugins_attach_follows_and_the_remaining_ones_wins(book, merge):
    old, new = book.security("OLD"), book.security("NEW")
    PriceAddress.objects.create(security=old, url="http://127.0.0.1:1/", currency="EUR")
    Match.objects.bulk_create([Match(security=old), Match(security=new, is_settled=True)])
    merge()
    assert PriceAddress.objects.get().security == new
    assert Match.objects.get().is_settled


def test_prices_in_another_currency_are_converted_and_it_stays_so(book, merge):
    terms = "symbol,name,currency\nOLD,Old,USD"
    book.load(terms)
    book.closes("OLD", {THU: 50})
    assert "no exchange rate" in errors(merge())[""]
    book.rates("EUR", "USD", {MON: 1.25})
    merge()
    book.load(terms)
    book.closes("OLD", {THU: 50})
    has(book.held(), name="NEW", price_currency="EUR", value="600.00")


def test_securities_that_count_differently_are_not_merged(book, merge):
    book.load("symbol,multiplier\nOLD,100")
    assert "multipliers differ" in errors(merge())[""]
    assert book.scope.securities().count() == 2


def undo_latest(app):
    page = app.get(f"/history/{Changeset.objects.latest('pk').pk}/")
    assert "Attachments" in page.text
    page.forms["undo"].submit().follow()


def test_an_undo_gives_each_security_its_attachments_back(app, book, merge):
    old, new = book.security("OLD"), book.security("NEW")
    portfolio = book.scope.portfolios().get()

    def comment(security, words):
        form = app.get(f"/comments/?position={portfolio.pk}-{security.pk}").forms["comment_form"]
        form["text"] = words
        form.submit().follow()

    def attached():
        return (
            dict(Comment.objects.values_list("text", "security")),
            Assignment.objects.get().security_id,
            dict(PriceAddress.objects.values_list("url", "security")),
            Match.objects.get().pk,
        )

    comment(old, "before")
    position = Target.of("position", portfolio.pk, old.pk)
    store(book.scope, "note.txt", io.BytesIO(b"A note"), [position])
    urls = {"http://127.0.0.1:1/old": old.pk, "http://127.0.0.1:1/new": new.pk}
    for url, pk in urls.items():
        PriceAddress.objects.create(security_id=pk, url=url, currency="EUR")
    Match.objects.create(security=old)
    merge()
    comment(new, "after")
    apart = {"before": old.pk, "after": new.pk}, old.pk, urls, old.pk
    merged = {"before": new.pk, "after": new.pk}, new.pk, {"http://127.0.0.1:1/new": new.pk}, new.pk

    for expected, securities in ((apart, 2), (merged, 1), (apart, 2), (merged, 1)):
        undo_latest(app)
        assert attached() == expected
        assert book.scope.securities().count() == securities
        assert book.enter(*TRADES).added == 0
