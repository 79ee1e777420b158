"""Send every form that the pages have, with each of its buttons."""

import statistics
from functools import partial
from itertools import count
from operator import itemgetter
from urllib.parse import urljoin, urlsplit

from django.urls import resolve

from benchmarks.bench import USER, median_ms, milliseconds, send
from tests.support.crawling import parsed
from tests.support.installation import PASSWORD, signed_in

RUNS = 3
# They sign the account out, or take away what other forms need. So they come last, in this order.
ENDINGS = ("/logout/", "/account/sign-out/", "/user_manager/2/", "/portfolio/1/")
ENDINGS += ("/account/privacy/", "/account/password/")
# The admin's own account has the forms of the other one, and the first import is undone apart.
TIMED_ELSEWHERE = ("/user_manager/1/", "/history/1/")
TYPED = {
    **dict.fromkeys(("quantity", "amount", "stop", "limit", "rate", "ratio", "cash"), "2"),
    **dict.fromkeys(("price", "close", "entry"), "90"),
    **dict.fromkeys(("day", "first", "last"), "2025-06-02"),
    **dict.fromkeys(("password", "password1", "password2", "current"), PASSWORD),
    "security": "S0000",
    "text": "price",
}
NEEDED = {"price", "text", "cash", "stop", "entry"}
FILE = "deposit.csv", b"date,type,amount,currency\n2025-06-02,deposit,5,EUR"
_serial = count()


def time_all(session, url, pages):
    """Buttons that remove something are pressed last."""
    presses = {}
    for path in (*pages, "/user_manager/2/", "/user_manager/2/delete/"):
        for number, form in enumerate(_forms(session, url + path)):
            if not (target := _target(path, form)).startswith(TIMED_ELSEWHERE):
                ending = next((n for n, end in enumerate(ENDINGS, 1) if target.startswith(end)), 0)
                route = resolve(urlsplit(target).path).view_name
                for button in _buttons(form):
                    turn = ending, button in {"delete", "remove"} or "/delete/" in target
                    presses.setdefault(
                        (route, form.get("id"), button), (turn, path, number, button)
                    )
    times = {
        "/login/, with the page before and after": median_ms(partial(signed_in, url, USER), RUNS)
    }
    for (ending, _removes), *press in sorted(presses.values(), key=itemgetter(0)):
        senders = [signed_in(url, USER)] if ending else [session] * RUNS
        if sent := [each for sender in senders if (each := _send(sender, url, *press))]:
            times[sent[0][0]] = statistics.median(time for _name, time in sent)
    return times


def time_undoing_the_import(url):
    """In a book that has had no other change."""
    undo = partial(send, signed_in(url, USER), f"{url}/history/1/", "undo")
    return {"/history/1/, to undo the whole import, with its page": milliseconds(undo)}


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
    if "again" in values:
        values["password"] = values["again"] = "another long password"
    if button:
        values[button] = form.xpath("string(.//button[@name=$name]/@value)", name=button)
    return values


def _forms(session, address):
    return parsed(session.get(address).text).xpath("//form[@method='post']")


def _buttons(form):
    return list(dict.fromkeys(each.get("name", "") for each in form.iter("button"))) or [""]


def _target(path, form):
    return urljoin(path, form.get("action", "")).partition("#")[0]
