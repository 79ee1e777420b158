import sqlite3
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from stockmaniac.accounts.administration import COMMAND_LINE
from stockmaniac.plugins.api.models import Grant, Token
from stockmaniac.plugins.api.rate_limit import REQUESTS_A_MINUTE
from stockmaniac.registry.preferences import Preferences
from tests.access.steps import add_second_factor, confirmed
from tests.support.api import Api, token_for
from tests.support.pages import send, text


@pytest.fixture
def form(app, held):
    return confirmed(app.get("/api/").click("New token"))


def create(form, **values):
    return text(send(form, "token_form", name="Sheet", **values).html.select_one("#api_secret"))


def test_a_token_is_shown_once_stored_hashed_and_read_only(app, form):
    secret = create(form)
    assert secret not in app.get("/api/").text + repr(
        [*Token.objects.values(), *Grant.objects.values()]
    )
    assert Api(secret).get("holdings")["value"] == "348.00"
    assert "“write”" in Api(secret).refusal(403, "POST", "transactions", {})["message"]
    assert "already have" in send(form, "token_form", name="Sheet").text


def test_the_page_shows_the_last_use_and_revokes(app, form):
    api = Api(create(form, days="0"))
    assert text(app.get("/api/").html.select_one(".grant")).count("Never") == 2
    api.get("portfolios")
    page = app.get("/api/")
    assert text(page.html.select_one(".grant")).count("Never") == 1
    page.forms[f"revoke_{Grant.objects.get().pk}"].submit()
    api.get("portfolios", 401)


def test_a_token_expires(form):
    api = Api(create(form, days="30"))
    with time_machine.travel(timezone.now() + timedelta(days=29)):
        api.get("portfolios")
    with time_machine.travel(timezone.now() + timedelta(days=30, seconds=1)):
        assert "expired" in api.refusal(401, "GET", "portfolios")["message"]


def test_a_token_is_limited_to_portfolios(form, held):
    side = [str(held.portfolio("Side").pk)]
    refused = send(form, "token_form", name="Sheet", portfolios=side, permissions=["news"])
    assert "whole account" in refused.text
    api = Api(create(form, portfolios=side, permissions=["holdings"]))
    assert api.get("holdings")["value"] == "300.00"
    assert [each["symbol"] for each in api.get("securities")["items"]] == ["Y"]


def test_a_login_is_no_token(app):
    assert "Bearer" in app.get("/api/v1/holdings", status=401).headers["WWW-Authenticate"]


@pytest.mark.parametrize("deed", ["password", "second factor", "disabling", "deleting"])
def test_a_reset_or_disabled_account_loses_its_tokens_for_good(api, app, owner, deed):
    api.get("portfolios")
    if deed == "password":
        COMMAND_LINE.reset_password(owner, "another long password")
    elif deed == "second factor":
        add_second_factor(app)
        COMMAND_LINE.reset_second_factor(owner)
    elif deed == "disabling":
        COMMAND_LINE.set_active(owner, active=False)
        COMMAND_LINE.set_active(owner, active=True)
    else:
        COMMAND_LINE.delete(owner)
    api.get("portfolios", 401)


def test_each_token_has_its_own_rate_limit(api, owner):
    Preferences()[REQUESTS_A_MINUTE] = 2
    answers = [api.send("GET", "portfolios") for _ in range(3)]
    assert [each.status_code for each in answers] == [200, 200, 429]
    assert 0 < int(answers[2]["Retry-After"]) <= 60
    Api(token_for(owner)).get("portfolios")


def test_the_limit_holds_for_all_processes_together_and_for_one_minute(
    api, time_machine, monkeypatch
):
    time_machine.move_to(timezone.now(), tick=False)
    Preferences()[REQUESTS_A_MINUTE] = 40
    statuses = []
    for _process in range(3):
        monkeypatch.setattr("stockmaniac.plugins.api.rate_limit._left", {})
        statuses += [api.send("GET", "portfolios").status_code for _ in range(16)]
    assert statuses == [200] * 40 + [429] * 8
    time_machine.shift(60)
    api.get("portfolios")


@pytest.mark.parametrize("path", ["/api/v1/holdings", "/api/oauth/token", "/RPC2"])
@pytest.mark.parametrize("failing", ["", "api_"])
def test_a_failing_database_is_told_in_the_shape_of_any_error(api, tmp_path, path, failing):
    def fail(execute, sql, *more):
        if failing in sql and "SAVEPOINT" not in sql:
            sqlite3.connect(tmp_path / "gone" / "database")
        return execute(sql, *more)

    api.client.raise_request_exception = False
    form = {"grant_type": "refresh_token", "refresh_token": "x", "client_id": "0" * 32}
    with connection.execute_wrapper(fail):
        response = api.client.post(path, form)
    assert (response.status_code, response["Retry-After"]) == (503, "10")
    assert response.json()["error"]["code"] == "unavailable"


def test_the_reference_lists_the_routes_that_the_user_may_use(app, owner):
    owner.acl.filter(plugin="news").delete()
    page = app.get("/api/v1/docs").html
    routes = [text(each) for each in page.select(".route h3")]
    assert "GET /api/v1/holdings" in routes
    assert "GET /api/v1/news" not in routes
    links = {each["href"] for each in page.select('#plugin_api a[href^="#"]')}
    assert links <= {f"#{each['id']}" for each in page.select("[id]")}
