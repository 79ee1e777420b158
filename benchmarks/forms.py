"""Send every form that the pages have, with each of its buttons."""

import statistics
from functools import partial
from itertools import count
from urllib.parse import urljoin, urlsplit

from django.urls import resolve

from benchmarks.bench import milliseconds
from tests.support.crawling import parsed
from tests.support.installation import PASSWORD

RUNS = 3
# They would sign the account out, or take away what the other forms need.
LEFT_OUT = ("/logout/", "/account/sign-out/", "/account/password/", "/account/privacy/", "/login/")
LEFT_OUT += ("/user_manager/1/", "/portfolio/1/", "/history/1/")
TYPED = {
    **dict.fromkeys(("quantity", "amount", "stop", "limit", "rate", "ratio", "cash"), "2"),
    **dict.fromkeys(("price", "close", "entry"), "90"),
    **dict.fromkeys(("day", "first", "last"), "2025-06-02"),
    **dict.fromkeys(("password", "password1", "password2"), PASSWORD),
    "security": "S0000",
    "text": "price",
}
NEEDED = {"price", "text", "cash", "stop", "entry"}
FILE = "deposit.csv", b"date,type,amount,currency\n2025-06-02,deposit,5,EUR"
_serial = count()


def time_all(session, url, pages):
    """Buttons that remove something are pressed last."""
    presses = {}
    for path in pages:
        for number, form in enumerate(_forms(session, url + path)):
            if not (target := _target(path, form)).startswith(LEFT_OUT):
                route = resolve(urlsplit(target).path).view_name
                for button in _buttons(form):
                    presses.setdefault((route, form.get("id"), button), (path, number, button))
    times = {}
    for press in sorted(presses.values(), key=lambda press: press[2] in {"delete", "remove"}):
        if sent := [each for _ in range(RUNS) if (each := _send(session, url, *press))]:
            times[sent[0][0]] = statistics.median(time for _name, time in sent)
    return times


def _send(session, url, path, number, button):
    """Gives a name and a time, unless the form has gone with what it was about."""
    forms = _forms(session, url + path)
    if number >= len(forms) or button not in _buttons(forms[number]):
        return None
    target, answers = _target(path, forms[number]), []
    post = partial(
        session.post,
        url + target,
        _filled(forms[number], button),
        files=dict.fromkeys(forms[number].xpath(".//input[@type='file']/@name"), FILE),
        allow_redirects=False,
    )
    time = milliseconds(lambda: answers.append(post()))
    assert answers[0].status_code < 500, target
    is_refused = 'class="error' in answers[0].text
    return " ".join(filter(None, (target, button, "(refused)" * is_refused))), time


def _filled(form, button):
    values = dict(form.form_values())
    for control in form.inputs:
        is_wanted = "required" in control.attrib or control.name in NEEDED
        if is_wanted and control.name and not values.get(control.name):
            options = filter(None, getattr(control, "value_options", ()))
            values[control.name] = next(options, TYPED.get(control.name, f"word{next(_serial)}"))
    if button:
        values[button] = form.xpath("string(.//button[@name=$name]/@value)", name=button)
    return values


def _forms(session, address):
    return parsed(session.get(address).text).xpath("//form[@method='post']")


def _buttons(form):
    return list(dict.fromkeys(each.get("name", "") for each in form.iter("button"))) or [""]


def _target(path, form):
    return urljoin(path, form.get("action", "")).partition("#")[0]
