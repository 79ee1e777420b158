"""Every page of the demo, of an empty account and for a visitor: its markup, and how it looks."""

import pytest
import requests

from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.contract import Editor, External
from tests.support.crawling import crawl, distinct
from tests.support.inspecting import Inspector
from tests.support.installation import Installation, signed_in
from tests.support.markup import breaches


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("demo"), STOCKMANIAC_DEMO="on")
    with installation.serving("--demo") as server:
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
    return [page for session in sessions for page in crawl(session, demo, "/search/?q=a")]


def test_the_crawl_reaches_every_plugin(pages):
    offered = [*catalog.of_type(Editor), *catalog.of_type(External)]
    assert {each.name for each in offered} <= {page.route.partition(":")[0] for page in pages}
    assert {"user_manager:new", "portfolio:sharing"} <= {page.route for page in pages}


def test_the_markup_keeps_its_conventions(pages):
    found = [breach for page in pages for breach in breaches(page)]
    assert not found, "\n".join(found)


def test_no_page_complains_overflows_or_shuts_anyone_out(browser, demo, pages):
    inspector, found = Inspector(browser, demo), []
    for page in distinct(pages):
        inspector.sign_in_as(page.session)
        found += inspector.findings(page.path)
    assert not found, "\n".join(found)
