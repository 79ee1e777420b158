"""Every URL, for every kind of visitor, by GET and POST, with someone else's ids.

The routes come from the URL configuration, so a new plugin is covered as soon as it is installed.
One with parameters needs an object for them: see `objects`.
"""

import json
import re
from urllib.parse import urlencode

import pytest
from django.db import connection, transaction
from django.urls import reverse
from lxml import html

from stockmaniac.accounts.models import User
from stockmaniac.accounts.privacy import PRIVACY_COOKIE
from stockmaniac.registry.catalog import catalog
from tests.access.cast import PRIVATE, PRIVATE_QUANTITY, SHARED, Cast
from tests.access.objects import suppliers
from tests.support.crawling import ROUTES, parsed, variants

pytestmark = [
    pytest.mark.django_db,
    pytest.mark.usefixtures("market"),
]

PUBLIC = {
    "account_login",
    "api:schema",
    "first_admin",
    "healthz",
    "mfa_authenticate",
    "openid_connect_login",
    "openid_connect_callback",
}
BY_TOKEN = {"api:rest", "api:oauth_token", "api:oauth_revoke", "xml_rpc"}
"""A login opens none of these. `test_every_endpoint` walks what lies behind them."""
NOT_FOR_THE_OWNER = {"first_admin", "portfolio:leave", "account_link", "openid_connect_callback"}
STRANGERS, GUESTS = ("other", "admin"), ("reader", "writer")


@pytest.fixture(scope="module")
def cast(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        yield Cast()
        transaction.set_rollback(True)


class Walk:
    """The visits to one route. What no visitor may ever do is checked at each of them."""

    def __init__(self, cast, route):
        self.cast, self.route, self._answers = cast, route, {}
        self.plugin = catalog.plugins.get(route.partition(":")[0])
        self.for_admins = getattr(self.plugin, "admins_only", False)
        supplier = next((each for each in suppliers() if route in each.routes), None)
        assert supplier or not ROUTES[route], (
            f"supply an object for {route} in tests/access/objects"
        )
        self.names_property = bool(ROUTES[route]) and not supplier.anyones

    def url(self, in_path, in_query=None):
        parameters = {name: in_path.parameters[self.route][name] for name in ROUTES[self.route]}
        ids = in_query.ids if in_query else {}
        return f"{reverse(self.route, kwargs=parameters)}?{urlencode(ids)}"

    def ask(self, role, url, data=None):
        visit = f"{role}: {'GET' if data is None else f'POST {data} to'} {url}"
        if visit in self._answers:  # each is rolled back, so it would go the same way
            return self._answers[visit]
        answer = self._answers[visit] = self.cast.ask(role, url, data)
        assert answer.status < 500, visit
        secrets = {"owner": []} | dict.fromkeys((*GUESTS, "denied"), (PRIVATE, PRIVATE_QUANTITY))
        for secret in secrets.get(role, (PRIVATE, PRIVATE_QUANTITY, SHARED)):
            assert secret not in answer.text.lower(), f"a leak to {visit}"
        if not (self.for_admins and role == "admin"):
            allowed = {"book"} if role in {"writer", "denied"} else set()
            assert answer.changed <= allowed, f"a change by {visit}"
        return answer

    def statuses(self, role, url, posts):
        return {self.ask(role, url, data).status for data in (None, *posts)}

    def forms(self, role, url):
        """What the page's forms that lead back to it would send, filled in, for each button."""
        page = self.ask(role, url)
        path = url.partition("?")[0]
        posts = [
            _filled(form) | pressed
            for form in parsed(page.text).xpath("//form[@method='post']")
            if form.get("action", path).partition("?")[0] == path
            for pressed in _buttons(form)
        ]
        return page, posts or [{}]


def _filled(form):
    values = {}
    for control in form.xpath(".//input[@name] | .//select[@name] | .//textarea[@name]"):
        name, kind, marks = control.get("name"), control.get("type"), control.attrib
        if control.tag == "select":
            chosen = control.xpath(".//*[@selected]/@value") or control.xpath(".//option/@value")
            values[name] = chosen[0] if chosen else ""
        elif kind in {"radio", "checkbox"} and (name not in values or "checked" in marks):
            values[name] = control.get("value", "on")
        elif kind not in {"radio", "checkbox", "file"}:
            wanted = "required" in marks or name in {"quantity", "price"}
            given = control.get("value") or control.text_content().strip()
            values[name] = given or ("1" if wanted else "")
    # A refused form shows what was typed, which must not count as a leak.
    return {k: v.lower().replace("zz", "") if "zz" in v.lower() else v for k, v in values.items()}


def _buttons(form):
    named = {each.get("name"): each.get("value", "") for each in form.xpath(".//button[@name]")}
    return [{name: value} for name, value in named.items()] or [{}]


def _forgeries(posts, victim):
    """Each form with one of its ids swapped for the victim's, and with all that it could take."""
    for post in posts:
        yield from (post | {name: victim.ids[name]} for name in post.keys() & victim.ids.keys())
    yield posts[0] | victim.ids


def _check_anonymous_and_denied(walk, url, post):
    for data in (None, post):
        answer = walk.ask("anonymous", url, data)
        assert walk.route in PUBLIC or answer.location.startswith("/login/?next=")
        answer = walk.ask("denied", url, data)
        if walk.plugin and walk.plugin.under_acl and walk.route not in PUBLIC:
            assert (answer.status, "may not use" in answer.text) == (403, True)


def _check_foreign_ids(walk, posts):
    """The owner's ids in the path, the query and the fields, for those who must not use them."""
    shared, private = walk.cast.shared, walk.cast.private
    for role, victim in [*((r, shared) for r in STRANGERS), *((r, private) for r in GUESTS)]:
        home = walk.cast.homes.get(role, shared)
        in_query = walk.statuses(role, walk.url(victim, victim), [posts[0] | victim.ids])
        if walk.names_property:
            in_path = walk.statuses(role, walk.url(victim, home), posts)
            assert in_path | in_query <= {404, 405}, f"{role} reaches what is not theirs"
            walk.ask(role, walk.url(home, victim))
        if role in {"other", "writer"}:
            own_url = walk.url(home, home)
            for forged in _forgeries(walk.forms(role, own_url)[1], victim):
                walk.ask(role, own_url, forged)


@pytest.mark.parametrize("route", ROUTES)
def test_nobody_sees_or_changes_what_is_not_theirs(cast, route):
    walk, shared = Walk(cast, route), cast.shared
    url = walk.url(shared, shared)
    page, posts = walk.forms("owner", url)
    owners_posts = [*posts, posts[0] | shared.ids]

    if route in BY_TOKEN:
        for role in ("anonymous", "owner", "admin"):
            assert walk.statuses(role, url, owners_posts) <= {400, 401, 405}
        return
    _check_anonymous_and_denied(walk, url, posts[0])
    if walk.for_admins:
        for role in ("owner", "other", *GUESTS):
            assert walk.statuses(role, url, owners_posts) == {403}
        page, posts = walk.forms("admin", url)
        assert page.status in {200, 405}
        walk.statuses("admin", url, posts)
        return

    assert route in NOT_FOR_THE_OWNER or page.status not in {403, 404}, (
        "is the object the right one?"
    )
    walk.ask("owner", url, posts[0])
    for role in GUESTS:
        walk.statuses(role, url, posts)
    for variant in variants(url, walk.ask("reader", url).text):
        walk.ask("reader", variant)

    _check_foreign_ids(walk, posts)


def test_the_walk_fills_in_forms_and_notices_what_they_change(cast):
    walk = Walk(cast, "order_editor:index")
    url = walk.url(cast.shared, cast.shared)
    _, posts = walk.forms("writer", url)
    assert cast.ask("writer", url, posts[0]).changed == {"book"}
    assert cast.ask("reader", url, posts[0]).changed == set()


def test_no_object_is_supplied_for_a_route_that_is_gone():
    assert {route for each in suppliers() for route in each.routes} <= ROUTES.keys()


def test_a_denied_plugin_is_linked_from_no_page(cast):
    pages = [route for route in ROUTES if not ROUTES[route] or route.startswith("portfolio:")]
    for route in pages:
        text = cast.ask("denied", Walk(cast, route).url(cast.shared, cast.shared)).text
        targets = parsed(text).xpath("//@href | //@action | //@hx-get")
        denied = tuple(f"/{plugin.name}/" for plugin in catalog.under_acl)
        assert not [target for target in targets if target.startswith(denied)], route


@pytest.mark.parametrize("route", ROUTES)
def test_the_privacy_switch_leaves_no_amount_in_the_page(cast, route):
    """The owner's amounts are in the thousands, and their prices are not."""
    walk = Walk(cast, route)
    for url in (walk.url(cast.shared), walk.url(cast.shared, cast.shared) + "&period=all"):
        client = cast.client_of("owner")
        client.cookies[PRIVACY_COOKIE] = "yes"
        response = client.get(url)
        if "html" not in response.get("Content-Type", ""):
            continue
        page = parsed(response.text.replace("1,234.56", ""))
        for figure in page.xpath("//*[@data-chart]"):
            chart = json.loads(figure.attrib.pop("data-chart"))
            sizes = [abs(value or 0) for line in chart["lines"] for value in line["values"]]
            assert chart["unit"] == "%" or max(sizes, default=0) <= 100, url
        shown = html.tostring(page, encoding="unicode")
        assert not re.findall(r"\d,\d{3}\.\d\d\b(?!%)|\b(?:86,?4[123]\d|999,?999)\b", shown), url


def test_deleted_accounts_leave_nothing_behind(cast):
    for name in ("writer", "owner"):
        url = reverse("user_manager:delete", args=[cast.users[name].pk])
        cast.client_of("admin").post(url, {"name": name})
    assert not User.objects.filter(username__in=["writer", "owner"]).exists()
    connection.check_constraints()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            content = repr(cursor.fetchall()).lower()
            assert SHARED not in content, table
            assert PRIVATE not in content, table
