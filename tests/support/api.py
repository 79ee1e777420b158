"""Calling the API with a token."""

import json
import secrets

from bs4 import BeautifulSoup
from django.test import Client

from stockmaniac.api.callers import Permission
from stockmaniac.plugins.api.models import Grant, Token, new_secret
from tests.support.installation import PASSWORD


def token_for(user, permissions=Permission.values, portfolios=None, lasts=None):
    grant = Grant.objects.create(
        user=user,
        name="Script",
        permissions=list(permissions),
        portfolio_ids=portfolios and [each.pk for each in portfolios],
    )
    grant.issue(Token.Kind.ACCESS, secret := new_secret(), lasts)
    return secret


class Api:
    def __init__(self, token):
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})

    def send(self, method, path, body=b""):
        content = body if isinstance(body, bytes) else json.dumps(body)
        return self.client.generic(method, f"/api/v1/{path}", content, "application/json")

    def call(self, method, path, body=b"", status=200):
        response = self.send(method, path, body)
        assert response.status_code == status, response.getvalue()
        return response.json() if response.content else None

    def get(self, path, status=200):
        return self.call("GET", path, status=status)

    def refusal(self, status, method, path, body=b""):
        return self.call(method, path, body, status)["error"]


def token_from_the_page(session, url, permissions):
    """On a running server, for someone who is signed in."""
    session.post(f"{url}/account/confirm/", _form(session, password=PASSWORD))
    values = _form(session, name=secrets.token_hex(4), days=1, permissions=permissions)
    return shown(session.post(f"{url}/api/tokens/new/", values), "api_secret")


def register_app(session, url, redirect_uri):
    """Gives the client id and the secret."""
    values = _form(session, name="Planner", redirect_uris=redirect_uri, has_secret="on")
    page = session.post(f"{url}/api/apps/new/", values)
    return shown(page, "api_client_id"), shown(page, "api_secret")


def shown(page, name):
    return BeautifulSoup(page.text, "html.parser").find(id=name).text


def _form(session, **values):
    return {"csrfmiddlewaretoken": session.cookies["csrftoken"], **values}
