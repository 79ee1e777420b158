"""Walks on a real server to the pages that only a form or a special state leads to."""

from urllib.parse import urlencode, urlsplit

from django.urls import resolve
from requests import Session
from webtest import TestApp, Upload

from tests.access.steps import code_for, confirmed, try_login
from tests.support.crawling import Page
from tests.support.pages import send, text

HEADER = "date,type,portfolio,symbol,quantity,price\n"


def kept(replies):
    pages = []
    for reply in replies:
        session = Session()
        session.cookies.update(reply.test_app.cookies)
        route = ""  # an error page stands in no plugin's region
        if reply.status_int == 200:
            route = resolve(reply.request.path).view_name
        pages.append(Page.kept(route, reply.request.path_qs, reply, session))
    return pages


def first_run(server):
    page = _client(server.url).get(urlsplit(server.first_admin_link).path)
    yield page
    yield send(page, "item_login")


def of_an_account(url, name):
    try_login(client := _client(url), name)
    yield from _errors(client)
    yield from _connecting_an_app(client)
    yield from _importing(client)
    yield from _second_factor(client, _client(url), name)


def _client(url):
    return TestApp(url, {"HTTP_HOST": url.removeprefix("http://")})


def _errors(client):
    yield client.get("/nowhere", status=404)
    yield client.get("/user_manager/", status=403)
    yield client.post("/logout/", status=403)  # as from an expired form


def _connecting_an_app(client):
    back = "https://app.example/done"
    page = send(confirmed(client.get("/api/apps/new/")), "app_form", name="A", redirect_uris=back)
    yield page
    query = {
        "response_type": "code",
        "client_id": text(page.html.select_one("#api_client_id")),
        "redirect_uri": back,
        "code_challenge": "c" * 43,
        "code_challenge_method": "S256",
    }
    yield _with("#consent_form", client.get(f"/api/oauth/authorize?{urlencode(query)}"))
    yield client.get("/api/oauth/authorize", status=400)
    yield _with("#api_secret", send(client.get("/api/tokens/new/"), "token_form", name="Script"))


def _importing(client):
    def drop(table):
        files = [Upload("orders.csv", table.encode())]
        return send(client.get("/importer/"), "files_form", files=files).follow()

    def press(page, button):
        return page.forms["preview_form"].submit(button, index=0).follow()

    yield _with("#question_form", drop(f"{HEADER}03/04/2024,buy,Bank,X,10,5"))
    yield (refusal := drop("Mikor;Mit;Mennyi;Ár;Irány\n2024-01-02;X;10;5,5;Vétel"))
    yield _with("#columns_form", refusal.click("Explain the columns"))
    orders = f"{HEADER}2024-01-02,buy,Bank,X,10,5\n2024-02-02,sell,Bank,Y,3,7\n"
    yield _with("#problems", drop(f"{orders}2024-03-02,borrow,Bank,X,1,5"))
    preview = drop(orders)
    yield _with("#match_form", press(preview, "match"))
    yield _with("#holdings_form", press(preview, "holdings"))
    yield _with(".figures", press(preview, "book"))


def _second_factor(client, visitor, name):
    yield (page := client.get("/account/factor/add/"))
    code = code_for(text(page.html.select_one("#totp_key")))
    yield _with("#recovery_codes", send(page, "account_form", code=code).follow())
    yield client.get("/account/factor/remove/")
    yield _with("[name=code]", try_login(visitor, name))


def _with(selector, page):
    assert page.html.select(selector), f"{page.request.path} has no {selector}"
    return page
