"""Programs that know nothing of our code, against a running server."""

import os
import re
import subprocess
import sys
import threading
import xmlrpc.client
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests
from authlib.integrations.requests_client import OAuth2Session, OAuthError

from stockmaniac.api.callers import Permission
from tests.support.api_pages import register_app, token_from_the_page
from tests.support.installation import PASSWORD, ROOT, Installation, signed_in

MANUAL = (ROOT / "docs" / "api.md").read_text("utf-8")
WITHOUT_PROXY = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    book = "date,type,portfolio,symbol,quantity,price\n2024-01-02,buy,Main,ACME,5,40\n"
    installation = Installation(tmp_path_factory.mktemp("api")).prepared("owner", book=book)
    with installation.serving() as server:
        yield server.url


@pytest.fixture(scope="module")
def session(url):
    return signed_in(url, "owner")


@pytest.fixture
def token(session, url):
    return token_from_the_page(session, url, Permission.values)


def call(token, method, address, **more):
    with requests.Session() as client:
        client.trust_env = False
        return client.request(method, address, headers={"Authorization": f"Bearer {token}"}, **more)


def run(command, folder, **environment):
    done = subprocess.run(
        command,
        cwd=folder,
        env=WITHOUT_PROXY | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_manuals_examples_work(url, token, tmp_path):
    script = "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL))
    strictly = 'curl() { command curl --fail-with-body --silent "$@"; }\n'
    run(["sh", "-ec", strictly + script], tmp_path, URL=url, TOKEN=token)
    positions = call(token, "GET", f"{url}/api/v1/holdings").json()["positions"]
    assert {each["symbol"]: each["quantity"] for each in positions} == {"ACME": "15", "NOVL": "20"}
    assert '"ACME"' in (tmp_path / "holdings.csv").read_text("utf-8")

    program = re.search(r"```python\n(import os.*?)```", MANUAL, re.DOTALL)[1]
    assert "'queued'" in run([sys.executable, "-c", program], tmp_path, URL=url, TOKEN=token)


def test_xml_rpc_describes_itself_to_those_with_a_token(url, token):
    server = xmlrpc.client.ServerProxy(url.replace("//", f"//token:{token}@") + "/RPC2")
    assert "updater.lookUp" in server.system.listMethods()
    assert server.system.methodSignature("updater.lookUp") == [["struct", "string", "string"]]
    assert "Nothing is stored" in server.system.methodHelp("updater.lookUp")
    with pytest.raises(xmlrpc.client.ProtocolError, match="401"):
        xmlrpc.client.ServerProxy(f"{url}/RPC2").updater.status()


def test_twenty_concurrent_posts_of_one_batch_book_it_once(url, token):
    fee = {"object": "transaction", "type": "fee", "date": "2024-06-03", "portfolio": "Main"}
    batch, together = {"objects": [fee | {"amount": "7"}]}, threading.Barrier(20)

    def post(_number):
        together.wait()
        return call(token, "POST", f"{url}/api/v1/batches/once", json=batch)

    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(post, range(20)))
    assert [(each.status_code, each.json()) for each in answers] == [(200, answers[0].json())] * 20
    assert answers[0].json()["objects"][0]["status"] == "added"
    assert len(call(token, "GET", f"{url}/api/v1/transactions?type=fee").json()["items"]) == 1


class Callback(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()


@pytest.fixture
def callback():
    with ThreadingHTTPServer(("127.0.0.1", 0), Callback) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/done"
        server.shutdown()


@pytest.mark.usefixtures("token")
def test_an_oauth_library_goes_through_the_whole_flow(url, session, browser, callback):
    client = OAuth2Session(
        *register_app(session, url, "http://127.0.0.1/done"),
        scope="holdings documents",
        redirect_uri=callback,
        code_challenge_method="S256",
    )
    client.trust_env, verifier = False, "v" * 50
    address, state = client.create_authorization_url(
        f"{url}/api/oauth/authorize", code_verifier=verifier
    )

    page, complaints = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.goto(address)
    page.fill("[name=login]", "owner")
    for form in ("#item_login", "#account_form"):
        page.fill(f"{form} [name=password]", PASSWORD)
        page.click(f"{form} .primary")
    page.click("[name=allow]")
    page.wait_for_url(f"{callback}?*")
    answer = page.url
    page.goto(f"{url}/api/v1/docs")
    assert not complaints

    tokens, holdings = f"{url}/api/oauth/token", f"{url}/api/v1/holdings"
    first = dict(
        client.fetch_token(
            tokens, authorization_response=answer, state=state, code_verifier=verifier
        )
    )
    assert client.get(holdings).json()["currency"] == "EUR"
    assert client.get(f"{url}/api/v1/transactions").status_code == 403
    second = client.refresh_token(tokens)
    assert second["refresh_token"] != first["refresh_token"]
    assert client.get(holdings).ok

    assert client.revoke_token(f"{url}/api/oauth/revoke", second["refresh_token"]).ok
    assert client.get(holdings).status_code == 401
    with pytest.raises(OAuthError, match="invalid_grant"):
        client.refresh_token(tokens)


def test_schemathesis_finds_no_crash_and_no_mismatch(url, token, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    options = {
        "checks": f"{checks},response_schema_conformance",
        "header": f"Authorization: Bearer {token}",
        "phases": "fuzzing",
        "max-examples": os.environ.get("SCHEMATHESIS_EXAMPLES", "8"),
        "seed": "1",
        "suppress-health-check": "all",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/api/v1/openapi.json"]
    output = run([*command, *(f"--{k}={v}" for k, v in options.items())], tmp_path)
    assert re.search(r"\d{3} generated, \d{3} passed", output), output
