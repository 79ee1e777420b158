"""Looking at pages in a browser: the console, the width, and axe-core's rules in every theme.

Each page is loaded once. Width and theme are switched within it, and a pair of colours is judged
only where it first appears.
"""

from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT

PHONE = {"width": 375, "height": 800}
DESK = {"width": 1440, "height": 900}
HELPERS = Path(__file__).with_suffix(".js").read_text()


class Inspector:
    def __init__(self, browser, base):
        self._base, self._complaints, self._seen = base, [], []
        context = browser.new_context(viewport=PHONE)
        context.add_init_script(f"{AXE_SCRIPT};\n{HELPERS}")
        self._tab = context.new_page()
        self._tab.on("console", self._hear)
        self._tab.on("pageerror", lambda error: self._complaints.append(str(error)))

    def _hear(self, message):
        is_for_plain_text = message.location["url"].endswith("/favicon.ico")  # /healthz names none
        if message.type in {"error", "warning"} and not is_for_plain_text:
            self._complaints.append(message.text)

    def sign_in_as(self, session):
        self._tab.context.clear_cookies()
        self._tab.context.add_cookies(
            [{"name": c.name, "value": c.value, "url": self._base} for c in session.cookies]
        )

    def findings(self, path, reply=""):
        """Of the page at that path, or of a reply that came from there in some other way."""
        self._complaints.clear()
        self._tab.set_viewport_size(PHONE)
        self._tab.goto(self._base + ("/healthz" if reply else path))
        if reply:
            self._tab.set_content(reply)  # which keeps the origin
        found = self._inspect("narrow")
        self._tab.set_viewport_size(DESK)
        found += self._inspect("wide")
        return [f"{path}: {each}" for each in (*found, *self._complaints)]

    def _inspect(self, width):
        found, self._seen = self._tab.evaluate(f"(seen) => inspect.{width}(seen)", self._seen)
        return found
