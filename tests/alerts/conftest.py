from datetime import date, timedelta

import pytest

from tests.alerts.receivers import MailServer, WebServer
from tests.support.pages import errors, send, text

MONDAY = date(2024, 3, 4)


@pytest.fixture
def mail():
    server = MailServer()
    yield server
    server.controller.stop()


@pytest.fixture
def web():
    with WebServer() as server:
        yield server
        server.shutdown()


class Investor:
    """Holds ten X, bought at 100, and lives from one day's price to the next."""

    def __init__(self, book, app, update, clock):
        self.book, self.app, self.update, self._clock = book, app, update, clock
        self.day = MONDAY
        book.enter(f"{MONDAY} buy symbol=X quantity=10 price=100 currency=EUR")
        book.closes("X", {MONDAY: 100})

    def next_day(self):
        self.day += timedelta(3 if self.day.weekday() == 4 else 1)
        self._clock.move_to(f"{self.day} 22:00Z")

    def prices(self, *closes):
        """Gives the titles in the inbox after those days, oldest first."""
        for close in closes:
            self.next_day()
            self.book.closes("X", {self.day: close})
            self.update("alerts")
        return self.inbox()

    def inbox(self):
        return [text(each) for each in self.app.get("/alerts/").html.select(".inbox h3")][::-1]

    def form(self, kind, button="save", symbol="X", **values):
        chosen = {"security": str(self.book.security(symbol).pk)} if symbol else {}
        return send(
            self.app.get(f"/alerts/new/?kind={kind}"), "alert_form", button, **chosen, **values
        )

    def alert(self, kind, **values):
        page = self.form(kind, **values)
        assert page.status_int == 302, errors(page)
        self.update("alerts")

    def name(self, name, expression, **ticks):
        return send(
            self.app.get("/expressions/"), "expression_form", name=name, text=expression, **ticks
        )

    def exit(self, symbol="X", **values):
        position = self.book.position(symbol).removeprefix("position=")
        return send(self.app.get(f"/risk/stop/{position}/"), "exit_form", **values)


@pytest.fixture
def investor(time_machine, settings, book, visit, update):
    settings.SESSION_COOKIE_AGE = 10**9
    time_machine.move_to(f"{MONDAY} 22:00Z")
    return Investor(book, visit(book.user), update, time_machine)
