"""Steps that tests of accounts share."""

import base64
import hmac
import time

from tests.support.installation import PASSWORD
from tests.support.pages import send, text


def confirmed(response, status=200):
    """The page behind the question for the password."""
    assert "/account/confirm/" in response.location
    return send(response.follow(), "account_form", password=PASSWORD).follow(status=status)


def try_login(client, name, password=PASSWORD):
    return send(client.get("/login/"), "item_login", login=name, password=password).maybe_follow()


def is_signed_in(client):
    return client.get("/account/").status_int == 200


def notes(page):
    return " ".join(text(each) for each in page.html.select("#item_infobox li"))


def code_for(key):
    """What an authenticator app shows now, by RFC 6238."""
    digest = hmac.digest(base64.b32decode(key), int(time.time() // 30).to_bytes(8), "sha1")
    start = digest[-1] % 16
    return f"{int.from_bytes(digest[start : start + 4]) % 2**31 % 10**6:06}"


def add_second_factor(client):
    """Gives its key and the recovery codes."""
    page = confirmed(client.get("/account/").click("Set up"))
    key = text(page.html.select_one("#totp_key"))
    page = send(page, "account_form", code=code_for(key)).follow()
    return key, [text(each) for each in page.html.select("#recovery_codes li")]
