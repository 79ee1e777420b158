"""Grants and their secrets. A secret is long and random, so its SHA-256 is all that is kept."""

import secrets
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.db import models
from django.utils import timezone

from stockmaniac.accounts.models import User
from stockmaniac.api.callers import Permission

LONGEST_CORRELATION_ID = 64


def new_secret() -> str:
    # The prefix lets people and scanners know a leaked one for what it is.
    return f"sm_{secrets.token_urlsafe(32)}"


def new_client_id() -> str:
    return secrets.token_hex(16)


def digest_of(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


class App(models.Model):
    """An OAuth client. Whoever registered it gains nothing by that: each user consents alone."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)
    client_id = models.CharField(max_length=32, unique=True, default=new_client_id)
    secret_digest = models.CharField(max_length=64, blank=True)  # empty if it cannot keep one
    redirect_uris = models.JSONField()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Grant(models.Model):
    """What a user has allowed an app, or without one a personal token. Deleting it revokes."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    app = models.ForeignKey(App, models.CASCADE, null=True, related_name="grants")
    name = models.CharField(max_length=100)
    permissions = models.JSONField()
    portfolio_ids = models.JSONField(null=True)  # null for all
    created = models.DateTimeField(default=timezone.now)
    last_used = models.DateTimeField(null=True)  # the start of the last minute with requests
    requests = models.PositiveIntegerField(default=0)  # those of that minute that are handed out

    def __str__(self) -> str:
        return self.name

    @property
    def allowed(self) -> list[Permission]:
        return [each for each in Permission if each in self.permissions]

    def issue(self, kind: "Token.Kind", secret: str, lasts: timedelta | None, **more: Any) -> None:
        more.setdefault("permissions", self.permissions)
        expires = timezone.now() + lasts if lasts else None
        self.tokens.create(kind=kind, digest=digest_of(secret), expires=expires, **more)


class Token(models.Model):
    class Kind(models.TextChoices):
        ACCESS = "access"
        REFRESH = "refresh"
        CODE = "code"

    grant = models.ForeignKey(Grant, models.CASCADE, related_name="tokens")
    kind = models.CharField(max_length=10, choices=Kind)
    digest = models.CharField(max_length=64, unique=True)
    permissions = models.JSONField()  # a refresh may ask for fewer than were granted
    expires = models.DateTimeField(null=True)
    is_spent = models.BooleanField(default=False)  # kept, so that a second use shows a theft
    challenge = models.CharField(max_length=43, blank=True)  # of a code, as is the address
    redirect_uri = models.TextField(blank=True)

    @property
    def has_expired(self) -> bool:
        return self.expires is not None and self.expires <= timezone.now()


class Batch(models.Model):
    """The answer that a batch got. Each grant has its own ids, and reads only its own answers."""

    grant = models.ForeignKey(Grant, models.CASCADE, related_name="+", db_index=False)
    correlation_id = models.CharField(max_length=LONGEST_CORRELATION_ID)
    digest = models.CharField(max_length=64)
    receipt = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["grant", "correlation_id"], name="one_batch")
        ]
