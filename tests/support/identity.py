"""An OpenID Connect provider on loopback. Whoever comes is `subject`."""

import json
import secrets
import time
from base64 import urlsafe_b64encode
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT, SECRET = "stockmaniac", "the client's secret, which is long enough to sign with"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.subject, self.audience, self.challenges = "", CLIENT, {}
        Thread(target=self.serve_forever, daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, url = self.server, urlsplit(self.path)
        if url.path == "/.well-known/openid-configuration":
            names = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")
            self._answer({"issuer": provider.url} | {n: f"{provider.url}/{n}" for n in names})
        elif url.path == "/authorization_endpoint":
            asked, code = dict(parse_qsl(url.query)), secrets.token_hex()
            provider.challenges[code] = asked["code_challenge"]
            back = urlencode({"code": code, "state": asked["state"]})
            self._answer({}, 302, Location=f"{asked['redirect_uri']}?{back}")
        else:
            self._answer({"sub": provider.subject, "preferred_username": "member"})

    def do_POST(self):
        provider = self.server
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = urlsafe_b64encode(sha256(sent["code_verifier"].encode()).digest()).decode()
        if (sent["client_secret"], proof.rstrip("=")) != (
            SECRET,
            provider.challenges[sent["code"]],
        ):
            self._answer({"error": "invalid_grant"}, 400)
            return
        claims = {"iss": provider.url, "sub": provider.subject, "aud": provider.audience}
        token = jwt.encode(claims | {"exp": int(time.time()) + 60}, SECRET)
        self._answer({"access_token": "access", "token_type": "Bearer", "id_token": token})

    def _answer(self, content, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *arguments):
        pass
