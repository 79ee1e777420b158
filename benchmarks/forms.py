"""Send every form that the pages have, with each of its buttons."""

import statistics
from functools import partial
from itertools import count
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup
from django.urls import resolve
from webtest.forms import Form

from benchmarks.bench import milliseconds
from tests.support.installation import PASSWORD

RUNS = 3
# They would sign the account out, or take away what the other forms need.
LEFT_OUT = ("/logout/", "/account/sign-out/", "/account/password/", "/account/privacy/", "/login/")
LEFT_OUT += ("/user_manager/1/", "/portfolio/1/", "/history/1/")
TYPED = {
    **dict.fromkeys(("quantity", "amount", "stop", "limit", "rate", "ratio", "percent"), "2"),
    **dict.fromkeys(("price", "close", "entry"), "90"),
    **dict.fromkeys(("day", "first", "last"), "2025-06-02"),
    **dict.fromkeys(("password", "password1", "password2"), PASSWORD),
    "security": "S0000",
    "text": "price",
}
_serial = count()


def time_all(session, url, pages):
    """Buttons that remove something are pressed last."""
    presses = {}
    for page in pages:
        for number, form in enumerate(_forms(page.html)):
            route = resolve(urlsplit(_target(page.path, form)).path).view_name
            for button in (
                _buttons(form) if not _target(page.path, form).startswith(LEFT_OUT) else ()
            ):
                presses.setdefault((route, form.get("id"), button), (page.path, number, button))
    times = {}
    for press in sorted(presses.values(), key=lambda press: press[2] in {"delete", "remove"}):
        if sent := [each for _ in range(RUNS) if (each := _send(session, url, *press))]:
            times[sent[0][0]] = statistics.median(time for _name, time in sent)
    return times


def _send(session, url, path, number, button):
    """Gives a name and a time, unless the form has gone with what it was about."""
    forms = _forms(BeautifulSoup(session.get(url + path).text, "lxml"))
    if number >= len(forms) or button not in _buttons(forms[number]):
        return None
    target, answers = _target(path, forms[number]), []
    post = partial(
        session.post, url + target, _filled(forms[number], button), allow_redirects=False
    )
    time = milliseconds(lambda: answers.append(post()))
    assert answers[0].status_code < 500, target
    is_refused = 'class="error' in answers[0].text
    return " ".join(filter(None, (target, button, "(refused)" * is_refused))), time


def _filled(form, button):
    for select in form.select("select[required]:not(:has(option[selected]:not([value=''])))"):
        for option in select.select("option[selected]"):
            del option["selected"]
        for option in select.select("option:not([value=''])", limit=1):
            option["selected"] = ""
    required = {each.get("name") for each in form.select("[required]")} | {"price"}
    return [
        (name, value or (TYPED.get(name, f"word{next(_serial)}") if name in required else ""))
        for name, value in Form(None, str(form)).submit_fields(button or None, 0)
        if isinstance(value, str)
    ]


def _forms(html):
    return html.select("form[method=post]")


def _buttons(form):
    return list(dict.fromkeys(each.get("name", "") for each in form("button"))) or [""]


def _target(path, form):
    return urljoin(path, form.get("action", "")).partition("#")[0]
