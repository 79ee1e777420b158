"""Filling in forms and reading pages, as WebTest gives them."""

import re
from datetime import date

_RANDOM = re.compile(r"[0-9A-Za-z]{32,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def text(element):
    return " ".join(element.get_text(" ").split())


def without_tokens(page):
    """To look for a short text that must not be there: a random token may contain any."""
    return _RANDOM.sub("", page.text)


def send(page, form_id, button="save", **values):
    """Fill in a form and press one of its buttons."""
    form = page.forms[form_id]
    for name, value in values.items():
        form[name] = str(value) if isinstance(value, date) else value
    return form.submit(button, index=0) if button in form.fields else form.submit()


def errors(page):
    """The message beside each refused field, by the field's name."""
    found = {e["id"][3:-6]: text(e) for e in page.html.select("p.error[id]")}
    general = page.html.select_one("p.error.banner")
    return found | ({"": text(general)} if general else {})


def rows(page, table):
    return [
        [text(cell) for cell in row.select("th, td")]
        for row in page.html.select(f"{table} tbody tr")
    ]


def figure(page, name):
    return text(page.html.select_one(f"#total_{name}"))
