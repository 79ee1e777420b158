"""Every page's markup, and how it looks: in the demo, in an empty account and for a visitor.

Pages that no link leads to come from `states`.
"""

import pytest
import requests

from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.contract import Editor, External
from tests.support.crawling import crawl, distinct, refusals
from tests.support.inspecting import PHONE, Inspector
from tests.support.installation import Installation, signed_in
from tests.support.markup import breaches
from tests.system import states


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("demo"), STOCKMANIAC_DEMO="on")
    with installation.prepared().serving("--demo") as server:
        installation.run("adduser", "newcomer")
        yield server.url


@pytest.fixture(scope="module")
def pages(demo):
    visitor = requests.Session()
    visitor.trust_env = False
    admin = signed_in(demo, "demo", "demo")
    confirmation = {"password": "demo", "csrfmiddlewaretoken": admin.cookies["csrftoken"]}
    admin.post(f"{demo}/account/confirm/", confirmation)
    sessions = (admin, signed_in(demo, "newcomer"), visitor)
    linked = [page for session in sessions for page in crawl(session, demo, "/search/?q=a")]
    return [*linked, *refusals(linked, demo)]


@pytest.fixture(scope="module")
def further_pages(demo, pages, tmp_path_factory):
    """After the crawl, since the newcomer's account is no longer empty afterwards."""
    with Installation(tmp_path_factory.mktemp("new")).prepared().serving() as server:
        first_run = states.kept(states.first_run(server))
    return [*first_run, *states.kept(states.of_an_account(demo, "newcomer"))]


def test_the_crawl_reaches_every_plugin(pages):
    offered = [*catalog.of_type(Editor), *catalog.of_type(External)]
    assert {each.name for each in offered} <= {page.route.partition(":")[0] for page in pages}
    assert {"user_manager:new", "portfolio:sharing"} <= {page.route for page in pages}
    refused = {page.route for page in pages if page.reply and page.html.select(".error")}
    assert {"user_manager:new", "order_editor:index", "account_login"} <= refused


def test_the_markup_keeps_its_conventions(pages, further_pages):
    found = [breach for page in (*pages, *further_pages) for breach in breaches(page)]
    assert not found, "\n".join(found)


def test_no_page_complains_overflows_or_shuts_anyone_out(browser, demo, pages, further_pages):
    inspector, found = Inspector(browser, demo), []
    for page in (*distinct(pages), *further_pages):
        inspector.sign_in_as(page.session)
        found += inspector.findings(page.path, page.reply)
    assert not found, "\n".join(found)


def test_no_page_overflows_a_phone_in_german(browser, demo, pages):
    """Last, since it changes the account. German has the longest words."""
    admin, tab = pages[0].session, browser.new_page(viewport=PHONE)
    tab.context.add_cookies(
        [{"name": c.name, "value": c.value, "url": demo} for c in admin.cookies]
    )
    tab.goto(f"{demo}/settings/")
    tab.get_by_label("Language").select_option("de")
    tab.get_by_role("button", name="Save").first.click()
    tab.wait_for_selector("html[lang=de]")
    too_wide = {}
    for page in distinct(each for each in pages if each.session is admin and not each.reply):
        tab.goto(demo + page.path)
        if (excess := tab.evaluate("document.documentElement.scrollWidth - innerWidth")) > 0:
            too_wide[page.path] = excess
    assert not too_wide
