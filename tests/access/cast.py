"""Who takes part in the walk through every URL, and what they own."""

from dataclasses import dataclass, field

from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.db import connection, models, transaction
from django.test import Client

from stockmaniac.accounts.models import Event, User
from stockmaniac.ledger.models import OwnPrices, OwnRates, Portfolio, Security, Share, Transaction
from tests.access.objects import Spot, suppliers
from tests.support.books import Book
from tests.support.installation import PASSWORD

SHARED, PRIVATE = "zzshared", "zzprivate"
PRIVATE_QUANTITY = "86,421"


@dataclass
class Answer:
    status: int
    location: str
    text: str
    changed: set = field(default_factory=set)
    """Which of "book" (anything of the owner's) and "beyond" (the shared portfolio)."""


class Cast:
    """The owner has a shared and a private portfolio. Two strangers have one each."""

    def __init__(self):
        self.users = {
            name: User.objects.add(
                name, PASSWORD, admin=name == "admin", restricted=name == "denied"
            )
            for name in ("owner", "other", "admin", "reader", "writer", "denied")
        }
        owner = self.users["owner"]
        self.shared, self.private = spot_of(owner, SHARED, "AAA"), spot_of(owner, PRIVATE, PRIVATE)
        self.shared.book.enter(
            f"2024-03-05 buy portfolio={PRIVATE} symbol=AAA quantity=86421 price=6",
            f"2024-03-06 transfer portfolio={PRIVATE} to_portfolio={SHARED} symbol=AAA quantity=2",
        )
        self.homes = {name: spot_of(self.users[name], name, "BBB") for name in ("other", "admin")}
        self.homes["writer"] = self.shared
        for spot in (self.shared, self.private, self.homes["other"], self.homes["admin"]):
            furnish(spot)
        for name in ("reader", "writer", "denied"):
            self.shared.portfolio.shares.create(guest=self.users[name], may_write=name != "reader")
        self._client = Client()
        self._cookies = {name: _signed_in(user) for name, user in self.users.items()}
        TOTP.activate(owner, "A" * 32)
        RecoveryCodes.activate(owner)
        self._watched = self._queries_to_watch()
        self._before = self._state()

    def client_of(self, role):
        self._client.cookies.clear()
        self._client.cookies.load(self._cookies.get(role, {}))
        return self._client

    def ask(self, role, url, data=None):
        """A GET, or with data a POST. Whatever it changes is noted and rolled back."""
        client, statements = self.client_of(role), []

        def note(execute, sql, *arguments):
            statements.append(sql)
            return execute(sql, *arguments)

        with transaction.atomic():
            with connection.execute_wrapper(note):
                response = client.get(url) if data is None else client.post(url, data)
                body = response.getvalue().decode(errors="replace")
            answer = Answer(
                response.status_code, response.get("Location", ""), f"{body}{response.headers}"
            )
            if role != "owner" and any(map(_may_change_records, statements)):
                answer.changed = {k for k, rows in self._state().items() if rows != self._before[k]}
            transaction.set_rollback(True)
        return answer

    def _state(self):
        with connection.cursor() as cursor:
            return {
                part: [_fetched(cursor, *query) for query in queries]
                for part, queries in self._watched.items()
            }

    def _queries_to_watch(self):
        """As SQL, because building a query takes far longer than running it."""
        owner = self.users["owner"]
        # A guest may leave, and anyone may try a name at the login.
        book = _rows_under(User.objects.filter(pk=owner.pk), skip=(Share, Event))
        beyond = [
            *_rows_under(Portfolio.objects.filter(pk=self.private.portfolio.pk)),
            *_rows_under(Security.objects.filter(pk=self.private.security.pk)),
            Portfolio.objects.filter(owner=owner),
            Security.objects.filter(pk=self.shared.security.pk),
            Transaction.objects.filter(owner=owner, portfolio=None),
            OwnPrices.objects.filter(security__owner=owner),
            OwnRates.objects.filter(owner=owner),
            Share.objects.filter(guest__username__in=["other", "admin"]),
        ]
        return {"book": list(map(_sql, book)), "beyond": list(map(_sql, beyond))}


def spot_of(user, word, symbol):
    book = Book(user)
    book.load(f"symbol,name,currency\n{symbol},{word} Inc,EUR")
    book.track_cash(word)
    book.load(f"""
        date,type,portfolio,symbol,quantity,price,amount,currency,note
        2024-03-01,deposit,{word},,,,999999,EUR,{word}
        2024-03-04,buy,{word},{symbol},10,5,,EUR,{word}
        2024-03-05,deliver_in,{word},{symbol},1,5,,EUR,{word}
        2024-04-02,dividend,{word},{symbol},,,3,EUR,{word}
        2024-05-02,sell,{word},{symbol},1,7,,EUR,{word}
    """)
    book.closes(symbol, {"2024-03-01": 5, "2024-06-03": 8})
    return Spot(user, book, book.portfolio(word), book.security(symbol), word)


def furnish(spot):
    portfolio, security = spot.portfolio.pk, spot.security.pk
    spot.ids = {
        "portfolio": portfolio,
        "to_portfolio": portfolio,
        "security": security,
        "to_security": security,
        "position": f"{portfolio}-{security}",
    }
    for supplier in suppliers():
        made = supplier.make(spot)
        spot.parameters |= dict.fromkeys(supplier.routes, made)
        if supplier.field:
            spot.ids[supplier.field] = made["pk"]


def _signed_in(user):
    client = Client()
    client.post("/login/", {"login": user.username, "password": PASSWORD})
    client.post("/account/confirm/", {"password": PASSWORD})
    return {name: cookie.value for name, cookie in client.cookies.items()}


def _may_change_records(sql):
    is_write = sql.lstrip().upper().startswith(("INSERT", "UPDATE", "DELETE"))
    return is_write and '"accounts_login"' not in sql


def _sql(rows):
    return rows.order_by("pk").values_list().query.sql_with_params()


def _fetched(cursor, sql, parameters):
    cursor.execute(sql, parameters)
    return cursor.fetchall()


def _rows_under(rows, skip=()):
    """The rows that point at these, and so on. Where there are none, a first one would show."""
    for relation in rows.model._meta.get_fields(include_hidden=True):
        kind = relation.related_model
        if isinstance(relation, models.ManyToOneRel) and kind not in {*skip, rows.model}:
            below = kind._default_manager.filter(**{f"{relation.field.name}__in": rows})
            yield below
            if below.exists():
                yield from _rows_under(below, (*skip, rows.model))
