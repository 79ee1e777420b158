"""Getting access to a running server's API, as someone who is signed in there."""

import secrets

from bs4 import BeautifulSoup

from tests.support.installation import PASSWORD


def token_from_the_page(session, url, permissions):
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
