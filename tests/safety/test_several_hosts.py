"""Several processes on one database, and the updater's restricted role."""

import secrets
from datetime import timedelta
from urllib.parse import urlsplit

import pytest

from tests.safety.steps import Orders, but, on_postgresql, refusal, sql, with_a_book
from tests.support import postgres
from tests.support.crowd import python
from tests.support.installation import signed_in
from tests.support.market import utc_today

LINK = """
from stockmaniac.accounts.models import User
from tests.support.books import Book
Book(User.objects.get()).link("X")
"""


@pytest.fixture
def installation(tmp_path, market):
    market.add("X", {utc_today() - timedelta(day): 31 for day in range(1, 5)}, currency="EUR")
    installation = with_a_book(tmp_path, market_port=market.port, STOCKMANIAC_UPDATER="off")
    python(installation, LINK)
    return installation


def test_two_servers_and_an_updater_show_each_others_writes_at_once(installation, tmp_path):
    elsewhere = but(installation)
    if postgres.SERVER_URL:
        elsewhere.environment["STOCKMANIAC_DATA"] = str(tmp_path / "another host")
    with installation.serving() as one, elsewhere.serving() as other:
        session = signed_in(one.url, "owner")
        orders = Orders(session, one.url)

        def both_show(figure):
            return all(figure in session.get(server.url).text for server in (one, other))

        assert both_show("200.00")
        orders.book(one.url, "here")
        assert both_show("220.00")
        orders.book(other.url, "there")
        assert both_show("240.00")
        installation.run("update", "quotes")
        assert both_show("372.00")


@pytest.fixture
def role(installation):
    name = f"updater_{secrets.token_hex(4)}"
    postgres.administer(f"CREATE ROLE {name} LOGIN PASSWORD 'secret'")
    yield name
    sql(installation, f"DROP OWNED BY {name}")
    postgres.administer(f"DROP ROLE {name}")


@on_postgresql
def test_the_restricted_role_updates_and_reads_no_logins_or_documents(
    installation, role, market, tmp_path
):
    from psycopg.errors import InsufficientPrivilege

    # Y is still to be matched with its listing, and its trade was entered after a split.
    days = [utc_today() - timedelta(day) for day in range(9, 0, -1)]
    market.add("Y", dict.fromkeys(days, 50), currency="EUR", splits={days[5]: (2, 1)})
    (tmp_path / "y.csv").write_text(f"date,type,symbol,quantity,price\n{days[0]},buy,Y,4,50")
    installation.run("import", "--user", "owner", "--portfolio", "Main", tmp_path / "y.csv")
    assert "can read logins" in refusal(installation, "grant_updater", "postgres")
    installation.run("grant_updater", role)
    url = urlsplit(installation.environment["DATABASE_URL"])
    url = url._replace(netloc=f"{role}:secret@{url.netloc.rpartition('@')[2]}")
    restricted = but(installation, DATABASE_URL=url.geturl())

    done = restricted.run("update", "quotes", "rates")
    assert not done.stderr
    assert "rates: 1 done" in done.stdout
    assert sql(installation, "SELECT price FROM market_listing ORDER BY symbol") == [31, 50]
    assert sql(installation, "SELECT id FROM ledger_transaction WHERE restated IS NOT NULL")

    assert sql(restricted, "SELECT password || username || email FROM accounts_user") == [""]
    tables = sql(installation, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    closed = ("account", "api_", "oauth", "mfa_", "social", "migration_", "documents_", "comments_")
    secret = {table for table in tables if table.startswith(closed)} - {"accounts_aclrecord"}
    assert {"accounts_login", "accounts_user", "documents_chunk", "mfa_authenticator"} < secret
    for statement in (
        *(f"SELECT * FROM public.{table}" for table in secret),
        "UPDATE accounts_user SET is_admin = true",
        "DELETE FROM ledger_transaction",
        "UPDATE ledger_transaction SET quantity = '0'",
    ):
        with pytest.raises(InsufficientPrivilege):
            sql(restricted, statement)
    assert "may not do that" in refusal(restricted, "backup", tmp_path / "backup.zip")
