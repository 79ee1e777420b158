"""The flow's guards. `test_real_clients` goes through it with an independent client."""

from datetime import timedelta
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from stockmaniac.plugins.api.models import App, Grant
from tests.access.steps import confirmed
from tests.support.api import Api
from tests.support.pages import errors, send, text

BACK = "https://app.example/done"
# The example of RFC 7636, appendix B.
VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
CHALLENGE = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"


class Flow:
    def __init__(self, app, **more):
        self.app, self.form = app, confirmed(app.get("/api/apps/new/"))
        page = send(self.form, "app_form", name="Planner", redirect_uris=BACK, **more).html
        self.client_id = text(page.select_one("#api_client_id"))
        self.secret = "".join(map(text, page.select("#api_secret")))

    def ask(self, status=200, **changes):
        query = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": BACK,
            "state": "s 1",
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
        } | changes
        given = {name: value for name, value in query.items() if value}
        return self.app.get(f"/api/oauth/authorize?{urlencode(given)}", status=status)

    def answer(self, button="allow", **values):
        location = send(self.ask(), "consent_form", button, **values).location
        assert location.startswith(f"{BACK}?")
        return dict(parse_qsl(urlsplit(location).query))

    def post(self, **values):
        return Client().post("/api/oauth/token", {"client_id": self.client_id} | values).json()

    def redeem(self, code, **changes):
        proofs = {"code": code, "code_verifier": VERIFIER, "redirect_uri": BACK}
        return self.post(grant_type="authorization_code", **proofs | changes)

    def refresh(self, tokens, **more):
        return self.post(grant_type="refresh_token", refresh_token=tokens["refresh_token"], **more)


@pytest.fixture
def flow(app, held):
    return Flow(app)


@pytest.fixture
def tokens(flow):
    return flow.redeem(flow.answer()["code"])


def test_the_user_can_give_less_than_is_asked(flow, held):
    answer = flow.answer(permissions=["holdings"], portfolios=[str(held.portfolio().pk)])
    tokens = flow.redeem(answer["code"], scope="write")
    assert (answer["state"], tokens["scope"]) == ("s 1", "holdings")
    api = Api(flow.refresh(tokens)["access_token"])
    assert api.get("holdings")["value"] == "48.00"
    api.get("transactions", 403)


def test_denying_grants_nothing(flow):
    assert flow.answer("deny") == {"error": "access_denied", "state": "s 1"}
    assert not Grant.objects.exists()


@pytest.mark.parametrize(
    ("changes", "leads_back"),
    [
        ({"client_id": "unknown"}, False),
        ({"redirect_uri": f"{BACK}/elsewhere"}, False),
        ({"code_challenge": ""}, True),
        ({"code_challenge_method": "plain"}, True),
        ({"response_type": "token"}, True),
        ({"scope": "everything"}, True),
    ],
)
def test_a_faulty_request_gets_no_consent_page(flow, changes, leads_back):
    assert bool(flow.ask(400, **changes).html.select("#api_back")) is leads_back


@pytest.mark.parametrize(
    "changes",
    [
        {"code_verifier": "x" * 43},
        {"redirect_uri": f"{BACK}2"},
        {"client_id": "0" * 32},
        {"code": "guess"},
    ],
)
def test_a_code_needs_all_its_proofs(flow, changes):
    assert "access_token" not in flow.redeem(**{"code": flow.answer()["code"]} | changes)


def test_a_code_is_of_no_use_to_another_app_or_later(flow, owner):
    code, other = flow.answer()["code"], App.objects.create(owner=owner, redirect_uris=[BACK])
    assert flow.redeem(code, client_id=other.client_id)["error"] == "invalid_grant"
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        assert flow.redeem(code)["error"] == "invalid_grant"


def test_a_code_that_is_used_twice_ends_the_grant(flow):
    code = flow.answer()["code"]
    api = Api(flow.redeem(code)["access_token"])
    api.get("holdings")
    assert flow.redeem(code)["error"] == "invalid_grant"
    api.get("holdings", 401)


def test_a_refresh_token_that_is_used_twice_ends_the_grant(flow, tokens):
    newer = flow.refresh(tokens)
    assert flow.refresh(tokens)["error"] == flow.refresh(newer)["error"] == "invalid_grant"
    Api(newer["access_token"]).get("holdings", 401)


def test_refreshing_narrows_but_never_widens(flow, tokens):
    assert flow.refresh(tokens, scope="holdings write")["error"] == "invalid_scope"
    Api(flow.refresh(tokens, scope="holdings")["access_token"]).get("portfolios", 403)


def test_only_a_fresh_access_token_opens_the_api(flow, tokens):
    Api(tokens["refresh_token"]).get("holdings", 401)
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        Api(tokens["access_token"]).get("holdings", 401)
        Api(flow.refresh(tokens)["access_token"]).get("holdings")


def test_a_client_secret_is_demanded(app):
    flow = Flow(app, has_secret=True)
    code = flow.answer()["code"]
    assert flow.redeem(code)["error"] == "invalid_client"
    assert "access_token" in flow.redeem(code, client_secret=flow.secret)


def test_no_grant_type_takes_a_password(flow):
    answer = flow.post(grant_type="password", username="owner", password="anything")
    assert answer["error"] == "unsupported_grant_type"


def test_removing_an_app_ends_its_grants(app, tokens):
    app.get("/api/").forms[f"remove_{App.objects.get().pk}"].submit()
    Api(tokens["access_token"]).get("holdings", 401)


@pytest.mark.parametrize("uri", ["javascript:alert(1)", "https://a.example/#x", "a.example/done"])
def test_a_redirect_address_must_be_one(flow, uri):
    assert list(errors(send(flow.form, "app_form", name="B", redirect_uris=uri))) == [
        "redirect_uris"
    ]
