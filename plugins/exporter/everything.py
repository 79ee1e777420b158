"""Everything that a user owns, as a zip that is sent while it is made."""

import json
import pickle
from collections.abc import Iterable, Iterator
from datetime import datetime
from tempfile import TemporaryFile

from django.utils import timezone

from stockmaniac import __version__
from stockmaniac.accounts.models import User
from stockmaniac.documents.archive import Member, streamed
from stockmaniac.importing import exports
from stockmaniac.importing.parts import Outgoing, Part
from stockmaniac.ledger.loading import snapshot
from stockmaniac.ledger.models import OwnPrices, OwnRates
from stockmaniac.ledger.scope import Scope
from stockmaniac.plugins.exporter import market, tables
from stockmaniac.plugins.exporter.tables import Labelled, as_csv, series_as_csv

_PRICES = ("date", "symbol", "restated", "close")
_RATES = ("date", "base", "quote", "rate")
_SERIES_AT_A_TIME = 10


def export(owner: User, parts: Iterable[Part]) -> Iterator[bytes]:
    """It is one state of the book, read before this returns. Only documents are read later."""
    scope, now = Scope.of(owner), timezone.localtime(timezone=owner.time_zone)
    outgoing = Outgoing(scope)
    with snapshot():
        files: dict[str, Iterable[bytes]] = {
            exports.MANIFEST: [_manifest(scope, now)],
            "portfolios.csv": [as_csv(tables.portfolios(scope))],
            "securities.csv": [as_csv(tables.securities(scope))],
            "transactions.csv": [as_csv(tables.transactions(scope))],
            "prices.csv": series_as_csv(_PRICES, _set_aside(_own_prices(owner))),
            "rates.csv": series_as_csv(_RATES, list(_own_rates(owner))),
            f"{exports.MARKET}prices.csv": series_as_csv(_PRICES, _set_aside(market.closes(scope))),
            f"{exports.MARKET}rates.csv": series_as_csv(_RATES, list(market.rates(scope))),
            f"{exports.MARKET}splits.csv": [as_csv(market.splits(scope))],
        }
        for part in parts:
            items = ",\n".join(_json(item) for item in part.write(outgoing))
            files[f"{exports.PARTS}{part.name}.json"] = [f"[\n{items}\n]\n".encode()]
    members = [Member(path, now.date(), 0, pieces) for path, pieces in files.items()]
    members += [Member(each.path, now.date(), *each[1:]) for each in outgoing.enclosures]
    return streamed(members)


def _set_aside(all_series: Iterable[Labelled]) -> Iterator[Labelled]:
    """Read now and given later, from a file: a slow download must not hold them all in memory."""
    file, count = TemporaryFile(), 0  # noqa: SIM115 - closed below
    for each in all_series:
        pickle.dump(each, file)
        count += 1
    file.seek(0)

    def read_back() -> Iterator[Labelled]:
        with file:
            yield from (pickle.load(file) for _ in range(count))  # noqa: S301 - written just above

    return read_back()


def _manifest(scope: Scope, now: datetime) -> bytes:
    manifest = {
        "format": exports.FORMAT,
        "version": exports.VERSION,
        "program": __version__,
        "made": now.isoformat(timespec="seconds"),
        "book": exports.book_mark(scope.owner),
        "portfolios": dict(scope.portfolios().values_list("pk", "name")),
        "securities": dict(scope.securities().values_list("pk", "symbol")),
    }
    return _json(manifest, indent=1).encode()


def _own_prices(owner: User) -> Iterator[Labelled]:
    rows = OwnPrices.objects.filter(security__owner=owner).select_related("security")
    for row in rows.order_by("security", "pk").iterator(_SERIES_AT_A_TIME):
        yield Labelled([row.security.symbol, tables.restated_cell(row.restated)], row.series)


def _own_rates(owner: User) -> Iterator[Labelled]:
    for row in OwnRates.objects.filter(owner=owner).order_by("pk"):
        yield Labelled([row.base, row.quote], row.series)


def _json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, default=str, ensure_ascii=False, indent=indent)
