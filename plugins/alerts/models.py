import uuid
from collections.abc import Collection
from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.models import User
from stockmaniac.expressions.alert_kinds import Rule
from stockmaniac.expressions.watching import Watch
from stockmaniac.ledger.models import Security
from stockmaniac.notation import display


class Alert(models.Model):
    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=40)
    security = models.ForeignKey(Security, models.CASCADE, null=True, related_name="+")
    parameters = models.JSONField(default=dict)
    written = models.DateField()  # its limits are in the shares of this day
    note = models.CharField(max_length=200, blank=True)
    inbox_only = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    met = models.JSONField(default=dict)  # what it has fired for, and has not cleared since
    fired = models.DateTimeField(null=True)
    version = models.PositiveIntegerField(default=1)  # so that two checks cannot both fire it

    def rule(self, watch: Watch, moved: Collection[int] | None = None) -> Rule:
        return Rule(
            watch, self.security_id, self.parameters, self.written, self.created, self.met, moved
        )


class Message(models.Model):
    owner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    time = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=40)
    title = models.TextField()
    text = models.TextField(blank=True)
    discreet_text = models.TextField(blank=True)  # as it reads under the privacy switch
    path = models.TextField(blank=True)
    unread = models.BooleanField(default=True)

    class Meta:
        indexes = [models.Index(fields=["owner", "unread"], name="messages_by_owner")]

    @property
    def shown_text(self) -> str:
        return self.discreet_text if display.hides_amounts() else self.text


class Medium(models.TextChoices):
    EMAIL = "email", _("E-mail")
    WEBHOOK = "webhook", _("Webhook")
    NTFY = "ntfy", _("ntfy")


class Channel(models.Model):
    """Where a user's messages go besides the inbox. E-mail goes to the account's address."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    medium = models.CharField(max_length=10, choices=Medium)
    address = models.TextField(blank=True)
    token = models.TextField(blank=True)

    @property
    def destination(self) -> str:
        """Only the host: the rest of an address is often its password."""
        if self.medium == Medium.EMAIL:
            return self.owner.email
        return urlsplit(self.address).hostname or ""


class Delivery(models.Model):
    """One message for one channel. It has its own copy, so clearing the inbox loses nothing."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENT = "sent", _("Sent")
        FAILED = "failed", _("Given up")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="deliveries")
    time = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=40)
    title = models.TextField()
    text = models.TextField(blank=True)
    path = models.TextField(blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
