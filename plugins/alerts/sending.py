"""Handing one message to a mail server, a webhook or ntfy."""

import json
import logging
import smtplib
from collections.abc import Callable
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from stockmaniac.plugins.alerts.models import Delivery, Medium
from stockmaniac.updater.http import post
from stockmaniac.updater.work import FetchError

_LONGEST_TITLE = 200
_NTFY_BYTES = 4000  # it would turn a longer message into an attachment

logger = logging.getLogger(__name__)


def send(delivery: Delivery) -> None:
    """Or raise FetchError."""
    _SENDERS[delivery.channel.medium](delivery)


def email_fault(address: str) -> str:
    """Why no e-mail can go to a user with this address, if so."""
    if not settings.SENDS_EMAIL:
        return _("This installation has no mail server. An admin can set one up.")
    return "" if address else _("Your account has no e-mail address.")


def _by_email(delivery: Delivery) -> None:
    address = delivery.channel.owner.email
    if fault := email_fault(address):
        raise FetchError(fault)
    # With one id for every attempt, a mailbox can drop a message that was sent twice.
    headers = {"Message-ID": f"<{delivery.pk}@stockmaniac>", "Auto-Submitted": "auto-generated"}
    body = f"{delivery.text}\n\n{_link(delivery)}".strip()
    try:
        EmailMessage(_title(delivery), body, to=[address], headers=headers).send()
    except smtplib.SMTPRecipientsRefused:
        raise FetchError(_("The mail server refused your address.")) from None
    except (OSError, ValueError) as error:
        logger.warning("E-mail could not be sent: %r", error)
        raise FetchError(_("The mail server did not take it. The log has the cause.")) from None


def _to_webhook(delivery: Delivery) -> None:
    content = {
        "id": str(delivery.pk),
        "time": delivery.time.isoformat(timespec="seconds"),
        "kind": delivery.kind,
        "title": delivery.title,
        "message": delivery.text,
        "url": _link(delivery),
    }
    _post(delivery, delivery.channel.address, json.dumps(content).encode(), "application/json")


def _to_ntfy(delivery: Delivery) -> None:
    # In the query, since a header could carry no title outside Latin-1.
    topic = urlsplit(delivery.channel.address)
    fields = {**dict(parse_qsl(topic.query)), "title": _title(delivery), "click": _link(delivery)}
    url = topic._replace(query=urlencode({k: v for k, v in fields.items() if v})).geturl()
    text = (delivery.text or delivery.title).encode()[:_NTFY_BYTES].decode(errors="ignore")
    _post(delivery, url, text.encode(), "text/plain; charset=utf-8")


def _post(delivery: Delivery, url: str, body: bytes, content_type: str) -> None:
    token = delivery.channel.token
    post(url, body, {"Content-Type": content_type, "Authorization": token and f"Bearer {token}"})


def _title(delivery: Delivery) -> str:
    return Truncator(" ".join(delivery.title.split())).chars(_LONGEST_TITLE)


def _link(delivery: Delivery) -> str:
    path = delivery.path or reverse("alerts:index")
    return f"{settings.PUBLIC_URL.origin}{path}" if settings.PUBLIC_URL else ""


_SENDERS: dict[str, Callable[[Delivery], None]] = {
    Medium.EMAIL: _by_email,
    Medium.WEBHOOK: _to_webhook,
    Medium.NTFY: _to_ntfy,
}
