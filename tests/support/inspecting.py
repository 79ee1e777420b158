"""Looking at pages in a browser: the console, the width, and axe-core's rules in every theme.

Each page is loaded once. Themes are switched within it, and a pair of colours is judged only
where it first appears.
"""

from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT

PHONE = {"width": 375, "height": 800}
HELPERS = Path(__file__).with_suffix(".js").read_text()


class Inspector:
    def __init__(self, browser, base):
        self._base, self._complaints, self._seen_colours = base, [], []
        context = browser.new_context(viewport=PHONE)
        context.add_init_script(f"{AXE_SCRIPT};\n{HELPERS}")
        self._tab = context.new_page()
        self._tab.on("console", self._hear)
        self._tab.on("pageerror", lambda error: self._complaints.append(str(error)))

    def _hear(self, message):
        if message.type in {"error", "warning"}:
            self._complaints.append(message.text)

    def sign_in_as(self, session):
        self._tab.context.clear_cookies()
        self._tab.context.add_cookies(
            [{"name": c.name, "value": c.value, "url": self._base} for c in session.cookies]
        )

    def findings(self, path):
        self._complaints.clear()
        self._tab.goto(self._base + path)
        found, self._seen_colours = self._tab.evaluate(
            "(seen) => inspect(seen)", self._seen_colours
        )
        return [f"{path}: {each}" for each in (*found, *self._complaints)]
