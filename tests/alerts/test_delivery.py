import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from time import sleep
from urllib.parse import parse_qs, urlsplit

from webtest import TestApp as Client

from stockmaniac.plugins.alerts.models import Channel
from stockmaniac.plugins.alerts.outbox import MOST_ATTEMPTS
from tests.support.installation import Installation, signed_in
from tests.support.pages import errors, rows, send


def add_channel(app, medium, **values):
    return send(app.get("/alerts/delivery/"), "channel_form", medium=medium, **values)


def state_of_a_test(investor):
    send(investor.app.get("/alerts/delivery/"), f"channel_{Channel.objects.get().pk}", "test")
    investor.update("alerts")
    return rows(investor.app.get("/alerts/delivery/"), "#alerts_outbox")[0][-1]


def test_ntfy_gets_title_text_and_token(investor, web):
    add_channel(investor.app, "ntfy", address=f"{web.url}/secret-topic", token="tk_1")
    assert state_of_a_test(investor) == "Sent"
    ((path, headers, body),) = web.received
    assert parse_qs(urlsplit(path).query) == {"title": ["A test from StockManiac"]}
    assert (headers["Authorization"], body) == ("Bearer tk_1", "Alerts will arrive here.")
    assert "secret-topic" not in investor.app.get("/alerts/delivery/")


def test_the_address_guard_holds(investor, web, settings):
    settings.ALLOW_PRIVATE_URLS = False
    add_channel(investor.app, "webhook", address=web.url)
    assert "private network" in state_of_a_test(investor)
    assert web.attempts == 0


def test_a_redirect_is_not_followed(investor, web):
    web.status = 307
    add_channel(investor.app, "webhook", address=web.url)
    assert "redirects" in state_of_a_test(investor)
    assert web.attempts == 1


def test_retries_come_to_an_end(investor, web):
    web.status = 503
    add_channel(investor.app, "webhook", address=web.url)
    investor.alert("limit", direction="below", limit="100")
    investor.alert("limit", direction="below", limit="101", inbox_only=True)
    assert "could not be delivered yet" in investor.app.get("/alerts/")
    for _ in range(MOST_ATTEMPTS + 1):
        investor.update("alert_delivery")
    assert web.attempts == MOST_ATTEMPTS


def test_a_channel_must_be_usable(app):
    assert "no mail server" in errors(add_channel(app, "email"))["medium"]
    assert (
        "https://" in errors(add_channel(app, "webhook", address="ftp://files.example"))["address"]
    )
    assert "topic" in errors(add_channel(app, "ntfy", address="https://push.example/"))["address"]


def test_from_a_quote_to_one_message_everywhere_across_restarts(tmp_path, market, mail, web):
    day = datetime.now(UTC).date() - timedelta(2)
    stock = market.add("X", {day - timedelta(1): 100, day: 100}, currency="EUR", hour=11)
    installation = Installation(
        tmp_path,
        market.port,
        DATABASE_URL="",  # the test looks into the SQLite file
        STOCKMANIAC_ALLOW_PRIVATE_URLS="on",
        STOCKMANIAC_EMAIL_URL=f"smtp://127.0.0.1:{mail.port}",
        STOCKMANIAC_ECB_URL=f"http://127.0.0.1:{market.port}/",
        STOCKMANIAC_HEADLINES_URL=f"http://127.0.0.1:{market.port}/headline",
    ).prepared("owner")

    def ask(sql):
        with closing(sqlite3.connect(installation.data / "stockmaniac.sqlite3", 30)) as db, db:
            return db.execute(sql).fetchall()

    def wait_for(sql):
        for _ in range(1200):
            if ask(sql):
                return
            sleep(0.1)
        raise AssertionError(sql)

    def let_time_pass(kinds):
        due = "due = '2000-01-01', lease = NULL"
        ask(f"UPDATE updater_workitem SET {due} WHERE kind LIKE '{kinds}'")

    ask("UPDATE accounts_user SET email = 'owner@example.org'")
    mail.is_down, web.status = True, 503
    with installation.serving() as server:
        cookies = "; ".join(map("=".join, signed_in(server.url, "owner").cookies.items()))
        host = urlsplit(server.url).netloc
        app = Client(server.url, extra_environ={"HTTP_COOKIE": cookies, "HTTP_HOST": host})
        add_channel(app, "email")
        add_channel(app, "webhook", address=f"{web.url}/hook")
        found = send(app.get("/watchlist/"), "watchlist_add", security="X")
        listed = send(found, "watchlist_add", choice="yahoo:X").follow()
        send(listed.click("Example Corp"), "watchlist_entry", buy_limit="90")
        wait_for("SELECT 1 FROM updater_workitem WHERE kind = 'quotes' AND last_success")
        assert not ask("SELECT 1 FROM alerts_message")
        stock.closes[day], stock.hour = 89.5, 12
        let_time_pass("quotes")
        wait_for("SELECT 1 WHERE (SELECT COUNT(*) FROM alerts_delivery WHERE attempts > 0) = 2")

    mail.is_down, web.status = False, 200
    for _restart in range(2):
        let_time_pass("alert%")
        installation.run("update", "alerts")
    title = "Example Corp has fallen to your buy limit of 90.00"
    assert ask("SELECT title FROM alerts_message") == [(title,)]
    assert [(each["To"], each["Subject"]) for each in mail.received] == [
        ("owner@example.org", title)
    ]
    ((_path, _headers, body),) = web.received
    assert (json.loads(body)["title"], json.loads(body)["message"]) == (
        title,
        "The price is 89.50 EUR.",
    )
