"""Calling the API with a token."""

import json

from django.test import Client

from stockmaniac.api.callers import Permission
from stockmaniac.plugins.api.models import Grant, Token, new_secret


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
