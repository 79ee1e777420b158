"""From the first link to the right figures, in a real browser against a real server.

With SCREENSHOTS set to a folder, each step is saved there.
"""

import os
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.installation import PASSWORD, Installation
from tests.support.market import utc_today

BOUGHT, SPLIT = date(2024, 3, 4), date(2024, 6, 10)


def look(page, name):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{page.viewport_size['width']}-{name}.png", full_page=True)


@pytest.mark.parametrize("width", [1440, 375])
def test_from_the_first_link_to_a_past_day(browser, market, tmp_path, width):
    yesterday = utc_today() - timedelta(1)
    closes = {BOUGHT: 800, SPLIT - timedelta(3): 1000, SPLIT: 101, yesterday: 150}
    market.add("EXA", closes, name="Example Semiconductors", splits={SPLIT: (10, 1)})
    market.rates = {
        BOUGHT: {"USD": 1.25},
        SPLIT - timedelta(3): {"USD": 1.25},
        utc_today(): {"USD": 1.2},
        yesterday: {"USD": 1.2},
    }
    page = browser.new_page(
        viewport={"width": width, "height": 900}, locale="en-DE", timezone_id="Europe/Berlin"
    )
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)

    with Installation(tmp_path, market.port).prepared().serving() as server:
        page.goto(server.first_admin_link)
        expect(page.get_by_label("Time zone")).to_have_value("Europe/Berlin")
        page.get_by_label("User name").fill("first")
        page.get_by_label("Password").fill(PASSWORD)
        look(page, "1-first-admin")
        page.get_by_role("button", name="Create account").click()

        page.get_by_label("Name").fill("Depot")
        look(page, "2-first-portfolio")
        page.get_by_role("button", name="Create portfolio").click()
        look(page, "3-empty")

        page.get_by_role("link", name="Add a purchase").click()
        page.get_by_label("Security", exact=True).fill("example")
        page.keyboard.press("Enter")
        page.get_by_label("Example Semiconductors").check()
        expect(page.get_by_label("Price", exact=True)).to_have_value("150")
        page.get_by_label("Date").fill(str(BOUGHT))
        expect(page.get_by_label("Price", exact=True)).to_have_value("800")
        page.get_by_label("Quantity", exact=True).fill("2,5")
        page.get_by_label("Fee").fill("10")
        look(page, "4-purchase")
        page.get_by_role("button", name="Save").dblclick()
        expect(page.locator(".transactions tbody tr")).to_have_count(1)

        page.locator("#tab_dividend_editor").click()
        page.get_by_label("Gross amount").fill("12,00")
        page.get_by_label("Tax withheld").fill("1,80")
        look(page, "5-dividend")
        page.keyboard.press("Enter")
        expect(page.locator(".transactions")).to_contain_text("+10,20 USD")

        # 25 shares at 150 USD; they cost 2,010 USD, or 1,608 EUR; 8.50 EUR of dividend is left.
        page.locator("#tab_info_display").click()
        expect(page.locator("#total_value")).to_have_text("3.125,00 EUR")
        expect(page.locator("#total_gain")).to_have_text("+1.525,50")
        expect(page.locator(".chart canvas")).to_have_count(2)
        look(page, "6-figures")

        page.get_by_label("Close").click()
        expect(page.locator("#item_editor")).to_have_count(0)
        page.get_by_label("Day", exact=True).fill(str(SPLIT - timedelta(3)))
        expect(page.locator("#total_value")).to_have_text("2.000,00 EUR")
        expect(page.locator("#total_gain")).to_have_text("+392,00")
        look(page, "7-past-day")
        page.go_back()
        expect(page.locator("#total_value")).to_have_text("3.125,00 EUR")
    assert not complaints
