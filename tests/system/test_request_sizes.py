"""How much a real server takes from whom, before the application has seen the request."""

from contextlib import closing, suppress
from http.client import HTTPConnection

import pytest
import requests

from tests.support.files import MB, noise, post_file
from tests.support.installation import Installation, signed_in

TOKEN = {"Authorization": "Bearer unknown"}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("sizes")).prepared("owner")
    with installation.serving() as server:
        yield server.url


def answer_to(url, headers, body=None):
    with closing(HTTPConnection(url.removeprefix("http://"), timeout=30)) as connection:
        with suppress(ConnectionError):  # the server stops listening
            connection.request("POST", "/documents/", body, headers)
        answer = connection.getresponse()
        return answer.status, answer.read().decode()


def announcing(megabytes):
    return {"Content-Length": str(megabytes * MB)}


def test_without_a_login_a_large_request_is_refused_before_its_body_is_sent(url):
    ended = signed_in(url, "owner")
    cookie = {"Cookie": f"stockmaniac={ended.cookies['stockmaniac']}"}
    ended.post(f"{url}/logout/", {"csrfmiddlewaretoken": ended.cookies["csrftoken"]})
    for headers, limit in (({}, 3), (cookie, 3), (TOKEN, 64)):
        status, text = answer_to(url, headers | announcing(limit))
        assert status == 413
        assert f"Without signing in, a request must be under {limit} MB" in text


def test_a_request_of_unknown_size_is_cut_off_at_the_same_limit(url):
    assert answer_to(url, {}, iter([bytes(MB)] * 3))[0] == 413


def test_uploads_and_the_largest_batch_get_through(url):
    post_file(signed_in(url, "owner"), url, "large", noise(4 * MB))
    batch = requests.post(f"{url}/api/v1/batches/one", bytes(50_000_000), headers=TOKEN)
    assert batch.status_code == 401
