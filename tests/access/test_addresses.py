"""The server at home and behind a proxy. All of it is on loopback; only the headers differ."""

import re
import socket
from urllib.parse import urlsplit

import pytest
import requests
from django.core.exceptions import ImproperlyConfigured

from stockmaniac.site.addresses import public_url
from tests.support.installation import PASSWORD, Installation


class Visitor:
    def __init__(self, server, **headers):
        self.url, self.headers, self.cookies = server.url, headers, {}

    def ask(self, path, form=None, **headers):
        with requests.Session() as session:
            session.trust_env = False
            cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
            response = session.request(
                "POST" if form else "GET",
                self.url + path,
                data=form and form | {"csrfmiddlewaretoken": self.cookies["csrftoken"]},
                headers=self.headers | {"Cookie": cookie} | headers,
                allow_redirects=False,
            )
        for line in response.raw.headers.getlist("Set-Cookie"):
            self.cookies.update([line.partition(";")[0].split("=", 1)])
        return response

    def sign_in(self, name, password=PASSWORD, **headers):
        self.ask("/login/")
        return self.ask("/login/", {"login": name, "password": password}, **headers)


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((name, 200) for name in ("nas:8000", "NAS.local", "nas.fritz.box", "nas.home.arpa.")),
        *((address, 200) for address in ("192.168.1.20:8000", "[fd00::5]:8000")),
        *((name, 400) for name in ("example.org", "nas.local.example.org", "10.0.0.1.example.org")),
        ("a b", 400),
    ],
)
def test_without_a_public_url_only_local_names_are_answered(db, client, host, status):
    response = client.get("/login/", headers={"Host": host})
    assert response.status_code == status
    assert status == 200 or "STOCKMANIAC_URL" in response.text


def test_the_usual_headers(app):
    headers = app.get("/").headers
    assert headers["X-Frame-Options"] == "DENY"
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Referrer-Policy"] == headers["Cross-Origin-Opener-Policy"] == "same-origin"
    assert "unsafe" not in headers["Content-Security-Policy"]


def test_a_public_url_is_read_as_a_browser_would_send_it():
    assert public_url("HTTPS://Börse.example:443/").origin == "https://xn--brse-5qa.example"


@pytest.mark.parametrize(
    "text", ["example.org", "ftp://a", "https://", "http://a:b", "https://a/b"]
)
def test_a_wrong_public_url_is_named(text):
    with pytest.raises(ImproperlyConfigured, match="STOCKMANIAC_URL"):
        public_url(text)


def test_a_home_server_is_set_up_by_its_lan_name_and_throttles_across_restarts(tmp_path):
    log = tmp_path / "log"
    installation = Installation(tmp_path, STOCKMANIAC_LOG=str(log), STOCKMANIAC_LOG_LEVEL="debug")
    with installation.prepared().serving("--host", "0.0.0.0") as server:
        path = urlsplit(server.first_admin_link).path
        lan = urlsplit(server.process.stdout.readline().strip())
        assert (lan.hostname, lan.path) == (socket.gethostname().lower(), path)
        visitor = Visitor(server, Host=lan.netloc, Origin=f"http://{lan.netloc}")
        visitor.ask(path)
        form = {"username": "first", "password": PASSWORD, "base_currency": "EUR"}
        form |= {"number_format": "point", "time_zone": "UTC"}
        assert visitor.ask(path, form, Origin="http://example.org").status_code == 403
        assert visitor.ask(path, form).status_code == 302
        assert visitor.ask("/").status_code == 200
        for _ in range(5):
            Visitor(server, Host="192.168.1.20").sign_in("first", "a wrong password")
    with installation.serving() as server:
        assert "Too many failed" in Visitor(server).sign_in("first").text
    assert "Origin checking failed" in log.read_text()
    assert not re.search(f"{path}|{PASSWORD}|wrong password", log.read_text())


def test_everything_follows_from_an_https_url(tmp_path):
    installation = Installation(tmp_path, STOCKMANIAC_URL="https://money.example.org").prepared()
    installation.run("check", "--deploy", "--fail-level", "WARNING")
    installation.run("adduser", "first")
    with installation.serving() as server:
        visitor = Visitor(server, Host="money.example.org", Origin="https://money.example.org")
        response = visitor.sign_in("first", **{"X-Forwarded-For": "198.51.100.1, 203.0.113.9"})
        assert response.status_code == 302
        assert all("Secure" in each for each in response.raw.headers.getlist("Set-Cookie"))
        assert response.headers["Strict-Transport-Security"] == "max-age=31536000"
        assert "<small>203.0.113.9</small>" in visitor.ask("/account/").text
        plain = visitor.ask("/login/", **{"X-Forwarded-Proto": "http"})
        assert plain.headers["Location"] == "https://money.example.org/login/"
        assert visitor.ask("/login/", Host="nas.local").status_code == 400
        assert Visitor(server).ask("/healthz").status_code == 200
