"""Short ways to fill a book, through the real import, and to read its reports."""

import io
import json
from datetime import date
from textwrap import dedent

from django.core.management import call_command

from stockmaniac.importing.booking import book_statement
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.files import File
from stockmaniac.importing.reading import read_files
from stockmaniac.ledger.attention import concerns
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.market.models import Listing

COLUMNS = (
    "date type portfolio symbol quantity price amount fee tax currency settled settled_currency "
    "to_portfolio acquired time restated to_symbol cost_share lots"
)


def command(*arguments):
    call_command(*map(str, arguments), stdout=(output := io.StringIO()))
    return output.getvalue()


class Book:
    def __init__(self, user):
        self.user = user
        self.scope = Scope.of(user)

    def load(self, *tables, keeps_files=True, **options):
        """Import tables that are given as text or bytes."""
        contents = [t if isinstance(t, bytes) else dedent(t).strip().encode() for t in tables]
        files = [File(f"file{number}", content) for number, content in enumerate(contents, 1)]
        statement = read_files(files, options.pop("said", Conventions()), self.user.permitted)
        if not keeps_files:
            statement.originals.clear()
        return book_statement(self.scope, statement, "test", **options)

    def enter(self, *lines):
        """Transactions like `2024-01-02 buy symbol=X quantity=10 price=5`; in Main by default."""
        rows = [COLUMNS.replace(" ", ",")]
        for line in lines:
            day, kind, *pairs = line.split()
            cells = {"date": day, "type": kind, "portfolio": "Main"} | dict(
                p.split("=") for p in pairs
            )
            assert cells.keys() <= set(COLUMNS.split())
            rows.append(",".join(cells.get(column, "") for column in COLUMNS.split()))
        return self.load("\n".join(rows), keeps_files=False)

    def closes(self, symbol, closes):
        self.load("date,symbol,close\n" + "\n".join(f"{d},{symbol},{c}" for d, c in closes.items()))

    def rates(self, base, quote, rates):
        self.load(
            "date,base,quote,rate\n"
            + "\n".join(f"{d},{base},{quote},{r}" for d, r in rates.items())
        )

    def track_cash(self, name="Main", *, tracks=True):
        self.load(f"name,tracks_cash\n{name},{tracks}")

    def link(self, symbol):
        """Have a security quoted by Yahoo, under the same symbol."""
        from stockmaniac.ledger.writing import editing

        security = self.security(symbol)
        security.listing = Listing.objects.get_or_create(source="yahoo", symbol=symbol)[0]
        with editing(self.scope, "test") as edit:
            edit.save(security)

    def security(self, symbol):
        return self.scope.securities().get(symbol=symbol)

    def portfolio(self, name="Main"):
        return self.scope.portfolios().get(name=name)

    def position(self, symbol, portfolio="Main"):
        """The main page's parameter for it."""
        return f"position={self.portfolio(portfolio).pk}-{self.security(symbol).pk}"

    def report(self, name, **options):
        flags = [f"--{key.rstrip('_')}={value}" for key, value in options.items() if value]
        return json.loads(command("report", name, "--user", self.user.username, "--json", *flags))

    def holdings(self, to=None, **options):
        return self.report("holdings", to=to, **options)

    def held(self, to=None, **options):
        """The only open position."""
        (position,) = self.holdings(to, **options)["positions"]
        return position

    def performance(self, to=None, **options):
        return self.report("performance", to=to, **options)

    def concerns(self, day=None):
        ledger = Ledger(self.scope)
        return concerns(
            ledger, ledger.holdings(date.fromisoformat(day) if day else self.user.today)
        )


def has(actual, **expected):
    """Assert some of a report's figures."""
    __tracebackhide__ = True
    assert {name: actual[name] for name in expected} == expected
