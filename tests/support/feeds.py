"""A web site on loopback that serves feeds, and short ways to write them."""

import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape


def item(title=None, **elements):
    """An RSS item. Its guid is its title, unless it is given; None leaves an element out."""
    elements = {"title": title, "guid": title} | elements
    inner = "".join(f"<{k}>{escape(v)}</{k}>" for k, v in elements.items() if v is not None)
    return f"<item>{inner}</item>"


def rss(*items, title="Gazette", head=""):
    """A feed of these items. A bare title stands for an item."""
    body = "".join(each if each.startswith("<item") else item(each) for each in items)
    return f'<rss version="2.0"><channel><title>{title}</title>{head}{body}</channel></rss>'


class Site:
    def __init__(self):
        self.reset()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def reset(self):
        self.pages = {}
        self.log = []
        """The path and the status of each answer."""

    def serve(self, path, body="", status=200, **headers):
        """Gives the address."""
        self.pages[path] = (status, headers, body if isinstance(body, bytes) else body.encode())
        return self.url + path


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.site.pages.get(self.path, (404, {}, b""))
        etag = f'"{sha256(body).hexdigest()}"'
        if status == 200 and self.headers["If-None-Match"] == etag:
            status, body = 304, b""
        self.server.site.log.append((self.path, status))
        self.send_response(status)
        for name, value in ({"ETag": etag, "Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass
