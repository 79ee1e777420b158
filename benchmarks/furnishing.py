"""Give an imported book what a lived-in one has. Django must be set up on its database."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import reverse

from stockmaniac.categories.groupings import built_in_grouping, set_targets
from stockmaniac.expressions.watching import Watch
from stockmaniac.ledger.models import Book, OwnPrices, Security, Transaction
from stockmaniac.market.models import Listing, ListingHistory
from stockmaniac.market.stored import new_stamp
from stockmaniac.plugins.alerts.models import Channel
from stockmaniac.plugins.asset.models import TimeTag
from stockmaniac.plugins.importer import drafts
from stockmaniac.plugins.news.models import Feed
from stockmaniac.plugins.object_manager.models import PriceAddress
from stockmaniac.plugins.watchlist.models import Watchlist
from tests.access.objects import Spot, suppliers
from tests.support import books

_dice = Random(1)


@transaction.atomic
def link_to_listings(user, every=1):
    """Move the prices of every so-manyth security to a listing, as if a source had given them."""
    watch = Watch.of(user)
    for security in list(watch.securities.values())[::every]:
        closes = watch.ledger.prices(security.pk).points
        price = closes.values.item(-1)
        facts = {"symbol": security.symbol, "currency": security.currency, "price": price}
        listing = Listing.objects.create(source="yahoo", price_day=watch.day, **facts)
        closes = closes.with_point((watch.day - timedelta(1)).toordinal(), price)
        ListingHistory.objects.create(listing=listing, packed=closes.pack())
        Security.objects.filter(pk=security.pk).update(listing=listing)
        OwnPrices.objects.filter(security=security).delete()
    Book.objects.filter(owner=user).update(stamp=new_stamp(), prices_stamp=new_stamp())


@transaction.atomic
def round_of_quotes():
    """A new quote for each listing. Gives the listings."""
    listings = list(Listing.objects.all())
    for listing in listings:
        listing.price, listing.quote_stamp = listing.price * _dice.gauss(1, 0.015), new_stamp()
        listing.save(update_fields=["price", "quote_stamp"])
    return listings


@transaction.atomic
def unload(user):
    """Renew every stamp and version, so that a server can use nothing that it has of the book."""
    stamps = dict.fromkeys(("stamp", "prices_stamp", "rates_stamp"), new_stamp())
    Book.objects.filter(owner=user).update(**stamps)
    Transaction.objects.filter(owner=user).update(version=_dice.getrandbits(31))


@transaction.atomic
def watch_everything(user):
    watch, watchlist = Watch.of(user), Watchlist.objects.create(owner=user, name="All")
    for scene in map(watch.scene, watch.securities):
        limit = f"{scene.closes(1).item() * 0.9:.4f}"
        watchlist.entries.create(security=scene.security, buy_limit=limit, written=watch.day)


@transaction.atomic
def furnish(user, stand_in_url):
    """Gives a position's parameter, and an address for each route that names an object."""
    link_to_listings(user, every=2)
    watch_everything(user)
    set_targets(built_in_grouping(user, "currency"), {"EUR": Decimal("0.7")})
    for year in range(2021, 2026):
        days = {"first": date(year, 2, 1), "last": date(year, 9, 30)}
        TimeTag.objects.create(owner=user, name=f"Summer of {year}", **days)
    spot = _busiest_position(user)
    spot.book.enter(
        f"2026-03-05 deliver_in portfolio={spot.portfolio} symbol={spot.security.symbol} "
        "quantity=1 price=5"
    )
    paths = []
    for supplier in suppliers():
        parameters = supplier.make(spot)
        paths += [reverse(route, kwargs=parameters) for route in supplier.routes]
    paths += _waiting_import(spot)
    for model, field in ((Feed, "url"), (PriceAddress, "url"), (Channel, "address")):
        for pk in model.objects.values_list("pk", flat=True):
            model.objects.filter(pk=pk).update(**{field: f"{stand_in_url}/{pk}"})
    return f"position={spot.portfolio.pk}-{spot.security.pk}", paths


def _waiting_import(spot):
    """A broker's latest statement: fifty trades in the book's own securities."""
    symbols = list(Security.objects.filter(owner=spot.user).values_list("symbol", flat=True))
    rows = ["date,type,portfolio,symbol,quantity,price"] + [
        f"2026-11-0{2 + n % 5},buy,{spot.portfolio},{_dice.choice(symbols)},{n + 1},50"
        for n in range(50)
    ]
    file = SimpleUploadedFile("statement.csv", "\n".join(rows).encode())
    drafts.add_files(draft := drafts.begin(spot.user), [file])
    return [reverse(f"importer:{page}", args=[draft.pk]) for page in ("draft", "holdings")]


def _busiest_position(user):
    ledger = Watch.of(user).ledger
    held = (each for each in ledger.positions() if each.lots.quantity > 0)
    position = max(held, key=lambda each: len(each.steps))
    portfolio, security = (
        ledger.portfolios[position.portfolio],
        ledger.securities[position.security],
    )
    return Spot(user, books.Book(user), portfolio, security, "sample")
