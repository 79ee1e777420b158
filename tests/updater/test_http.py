"""The guarded client, against a server of the test's own."""

import gzip
import threading
import time
from contextlib import suppress
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.utils import timezone

from stockmaniac.updater.http import StatusError, fetch
from stockmaniac.updater.work import FetchError

PAGES = {
    "/page": (200, {"ETag": '"1"'}, b"hello"),
    "/moved": (301, {"Location": "/lent"}, b""),
    "/lent": (302, {"Location": "/page"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/busy": (503, {"Retry-After": "600"}, b""),
    "/bomb": (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(3_000_000))),
    "/cut": (200, {"Content-Length": "100"}, b"hello"),
    "/slow": (200, {}, b""),
    "/endless_redirect": (302, {"Location": "/page"}, b""),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = PAGES[self.path]
        self.send_response(304 if self.headers["If-None-Match"] == '"1"' else status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)
            for _ in range(100 if self.path in {"/slow", "/endless_redirect"} else 0):
                self.wfile.write(b"x")
                time.sleep(0.05)

    def log_message(self, *args):
        pass


@pytest.fixture
def site(settings):
    settings.ALLOW_PRIVATE_URLS = True
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_only_permanent_redirects_move_an_address(site):
    reply = fetch(f"{site}/moved")
    assert (reply.body, reply.url, reply.moved_to) == (b"hello", f"{site}/page", f"{site}/lent")
    assert fetch(f"{site}/lent").moved_to == ""


def test_an_unchanged_page_is_not_sent_again(site):
    assert fetch(f"{site}/page", etag=fetch(f"{site}/page").headers["etag"]).is_unchanged


def test_the_body_of_a_redirect_is_not_waited_for(site):
    assert fetch(f"{site}/endless_redirect", seconds=2).body == b"hello"


def test_the_servers_delay_is_kept(site):
    with pytest.raises(StatusError, match="error 503") as raised:
        fetch(f"{site}/busy")
    assert timedelta(minutes=9) < raised.value.retry_at - timezone.now() <= timedelta(minutes=10)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("bomb", "larger than 1 MB"),
        ("loop", "without end"),
        ("cut", "cut off"),
        ("slow", "too long"),
    ],
)
def test_a_bad_reply_is_named(site, path, words):
    with pytest.raises(FetchError, match=words):
        fetch(f"{site}/{path}", largest=1_000_000, seconds=0.2 if path == "slow" else 20)


def test_a_private_address_is_refused(site, settings):
    settings.ALLOW_PRIVATE_URLS = False
    with pytest.raises(FetchError, match="private network"):
        fetch(f"{site}/page")


def test_a_file_is_no_address(tmp_path):
    with pytest.raises(FetchError, match="not a valid http"):
        fetch(tmp_path.as_uri())
