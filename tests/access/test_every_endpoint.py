"""Every route of the API, for every scope and every kind of caller, with someone else's ids.

The routes come from the hook, so a plugin's are covered as soon as it is installed. `NEEDS` says,
apart from the code, which scopes and which ACL entry open each.
"""

from urllib.parse import urlencode

import pytest
from django.db import transaction

from stockmaniac.api.callers import Permission
from stockmaniac.api.routes import API_ROUTES
from stockmaniac.plugins.api.rest.serving import openapi
from tests.access.cast import PRIVATE, PRIVATE_QUANTITY, SHARED
from tests.access.test_every_url import cast  # noqa: F401 - a fixture
from tests.support.api import Api, token_for

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("market")]

NEEDS = {
    "GET /alerts": ("alerts", "alerts"),
    "GET /alerts/messages": ("alerts", "alerts"),
    "GET /portfolios": ("portfolios", "api"),
    "GET /holdings": ("holdings", "api"),
    "GET /holdings.csv": ("holdings", "api"),
    "GET /performance": ("holdings", "performance"),
    "GET /securities": ("holdings", "object_manager"),
    "GET /securities/{pk}": ("holdings", "object_manager"),
    "GET /securities/{pk}/prices": ("holdings", "object_manager"),
    "GET /transactions": ("transactions", "api"),
    "POST /transactions": ("write", "order_editor"),
    "GET /transactions/{pk}": ("transactions", "order_display"),
    "PATCH /transactions/{pk}": ("transactions write", "order_editor"),
    "DELETE /transactions/{pk}": ("transactions write", "order_editor"),
    "POST /batches/{correlation_id}": ("write", "order_editor"),
    "GET /batches/{correlation_id}": ("write", "api"),
    "GET /documents": ("documents", "documents"),
    "GET /documents/{pk}": ("documents", "documents"),
    "GET /documents/{pk}/file": ("documents", "documents"),
    "GET /news": ("news", "news"),
    "GET /updates": ("updates", "object_updater"),
    "GET /updates/summary": ("updates", "object_updater"),
    "POST /updates": ("updates", "object_updater"),
}
ROUTES = [f"{r.method} {r.path}" for _plugin, routes in API_ROUTES.loaded() for r in routes.added]
OF_PORTFOLIOS = ["portfolios", "holdings", "transactions", "documents", "write"]


@pytest.fixture
def players(cast):  # noqa: F811
    return cast


def request_for(route, spot, *, with_ids=True):
    """The method, path and body of a sound request about that spot."""
    method, path = route.split()
    bought = spot.portfolio.transactions.filter(kind="buy", security=spot.security).get()
    pks = {
        "securities": spot.security.pk,
        "transactions": bought.pk,
        "documents": spot.ids["selected"],
    }
    operation = openapi()["paths"][f"/api/v1{path}"][method.lower()]
    taken = {each["name"] for each in operation["parameters"]} & {"portfolio", "security"}
    query = urlencode({name: spot.ids[name] for name in taken if with_ids})
    buy = {"type": "buy", "date": "2024-06-03", "quantity": "1", "price": "8"}
    named = {"object": "transaction", "portfolio": spot.portfolio.name, "symbol": "AAA"}
    body = {
        "POST /transactions": buy
        | {"portfolio_id": spot.portfolio.pk, "security_id": spot.security.pk},
        "PATCH /transactions/{pk}": {"fee": "1"},
        "POST /batches/{correlation_id}": {"objects": [buy | named]},
        "POST /updates": {},
    }.get(route, b"")
    path = path.format(pk=pks.get(path.split("/")[1]), correlation_id="first")
    return method, f"{path[1:]}?{query}", body


def ask(user, request, *, denied="", **grant):
    """The status and the text of the answer. Whatever it changes is rolled back."""
    with transaction.atomic():
        api = Api(token_for(user, **grant))
        user.acl.filter(plugin=denied).delete()
        if request[:2] == ("GET", "batches/first?"):
            api.send("POST", "batches/first", {"objects": []})
        response = api.send(*request)
        text = response.getvalue().decode(errors="replace").lower()
        transaction.set_rollback(True)
    assert response.status_code < 500
    return response.status_code, text


def test_every_route_is_listed():
    assert sorted(ROUTES) == sorted(NEEDS)


@pytest.mark.parametrize("route", ROUTES)
def test_it_needs_exactly_its_scopes_and_its_plugin(players, route):
    owner, request = players.users["owner"], request_for(route, players.shared)
    needed, plugin = set(NEEDS[route][0].split()), NEEDS[route][1]
    assert Api("sm_unknown").send(*request).status_code == 401
    assert ask(owner, request, permissions=needed)[0] < 300
    for scope in Permission.values:
        alone = ask(owner, request, permissions=[scope])[0]
        without = ask(owner, request, permissions=set(Permission.values) - {scope})[0]
        assert (alone == 403, without == 403) == (needed != {scope}, scope in needed), scope
    for denied in ("api", plugin):
        status, text = ask(owner, request, denied=denied)
        assert (status, "may not use" in text) == (403, True)


@pytest.mark.parametrize("route", ROUTES)
def test_nobody_reaches_what_is_not_theirs(players, route):
    shared, private, users = players.shared, players.private, players.users
    limited = {"portfolios": [shared.portfolio], "permissions": OF_PORTFOLIOS}
    callers = [
        *((users[role], shared, {}) for role in ("other", "admin")),
        *((users[role], private, {}) for role in ("reader", "writer")),
        (users["owner"], private, limited),
    ]
    for user, victim, grant in callers:
        # A batch names portfolios, so it can mean only the caller's own.
        if "batches" in route and not grant:
            continue
        foreign = request_for(route, victim)
        if foreign != request_for(
            route, players.homes["admin" if user == users["other"] else "other"]
        ):
            assert ask(user, foreign, **grant)[0] in {403, 404, 422}, user
        secrets = [PRIVATE, PRIVATE_QUANTITY.replace(",", ""), *[SHARED] * (victim is shared)]
        for request in (request_for(route, shared), request_for(route, shared, with_ids=False)):
            text = ask(user, request, **grant)[1]
            assert not [secret for secret in secrets if secret in text], (user, request)


@pytest.mark.parametrize("route", [r for r in ROUTES if r.split("/")[1] == "transactions"])
def test_a_guest_writes_only_if_the_owner_allows_it(players, route):
    request = request_for(route, players.shared)
    reader, writer = (ask(players.users[role], request)[0] for role in ("reader", "writer"))
    assert writer < 300
    assert reader == (200 if route.startswith("GET") else 403)
