"""The pages and forms of a second factor, which exist only in the order of its life."""

from functools import partial

from bs4 import BeautifulSoup

from benchmarks.bench import USER, fetch, milliseconds
from tests.access.steps import code_for
from tests.support.installation import PASSWORD, signed_in


def time_all(url):
    session, times = signed_in(url, USER), {}

    def read(path, selector):
        times[f"{path}, its page"] = milliseconds(
            lambda: answers.append(fetch(session, url + path))
        )
        return (
            BeautifulSoup(answers[-1].text, "html.parser").select_one(selector).get_text().strip()
        )

    def post(path, **form):
        form["csrfmiddlewaretoken"] = session.cookies["csrftoken"]
        send = partial(session.post, url + path, form, allow_redirects=False)
        times[f"{path}, with a second factor"] = milliseconds(lambda: answers.append(send()))
        assert answers[-1].status_code == 302, path

    answers = []
    post("/account/confirm/", password=PASSWORD)
    post("/account/factor/add/", code=code_for(read("/account/factor/add/", "#totp_key")))
    post("/account/codes/new/")
    recovery_code = read("/account/codes/", "#recovery_codes li")
    post("/logout/")
    post("/login/", login=USER, password=PASSWORD)
    read("/login/code/", "#item_login")
    post("/login/code/", code=recovery_code)
    post("/account/confirm/", password=PASSWORD)
    post("/account/factor/remove/")
    return times
