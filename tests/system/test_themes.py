"""An admin's own theme, made as docs/themes.md says, in a real browser."""

import re

from playwright.sync_api import expect

from tests.safety.steps import sql
from tests.support.inspecting import PHONE, Inspector
from tests.support.installation import PASSWORD, ROOT, TEN_X, Installation

LIGHT_ACCENT, DARK_ACCENT = [0x8A, 0x3B, 0x12], [0xF0, 0xA8, 0x78]
CHART_HAS_COLOUR = """([red, green, blue]) => {
  const canvas = document.querySelector(".chart canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.some((value, at) => value === red && data[at + 1] === green && data[at + 2] === blue);
}"""


def wait_for_chart_in(page, colour):
    for _ in range(100):
        if page.evaluate(CHART_HAS_COLOUR, colour):
            return
        page.wait_for_timeout(100)
    raise AssertionError(f"the chart has no {colour}")


def test_a_theme_in_the_data_folder_colours_pages_and_charts(browser, tmp_path):
    installation = Installation(tmp_path).prepared("owner", book=TEN_X)
    folder = installation.data / "themes/warm_paper"
    folder.mkdir(parents=True)
    example = re.search(
        r"```css\n(.*?)```", (ROOT / "docs/themes.md").read_text("utf-8"), re.DOTALL
    )
    (folder / "theme.css").write_text(example[1])

    page = browser.new_page(color_scheme="light")
    with installation.serving() as server:
        page.goto(f"{server.url}/settings/")
        page.fill("[name=login]", "owner")
        page.fill("[name=password]", PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_label("Theme").select_option(label="Warm paper")
        page.get_by_role("button", name="Save").first.click()
        expect(page.locator("body")).to_have_css("background-color", "rgb(246, 241, 231)")

        page.goto(server.url)
        button = page.get_by_role("link", name="Buy or sell")
        button.hover()
        expect(button).to_have_css("background-color", "rgb(138, 59, 18)")
        wait_for_chart_in(page, LIGHT_ACCENT)

        page.emulate_media(color_scheme="dark")
        wait_for_chart_in(page, DARK_ACCENT)

        page.emulate_media(media="print")
        expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
        expect(page.locator("#item_menubar")).to_be_hidden()


def test_the_inspection_finds_a_theme_that_is_faint_or_too_wide(browser, tmp_path):
    installation = Installation(tmp_path).prepared("owner")
    folder = installation.data / "themes/faint"
    folder.mkdir(parents=True)
    (folder / "theme.css").write_text(
        '@import "../default/theme.css";:root { --text: light-dark(#000, #333); min-width: 400px; }'
    )
    with installation.serving() as server:
        found = Inspector(browser, server.url).findings("/login/")
    assert [each.split(": ")[1:3] for each in found] == [
        ["Faint (light)", "25 px wider than 375 px"],
        ["Faint (dark)", "25 px wider than 375 px"],
        ["Faint (dark)", "color-contrast"],
    ]


def test_odd_names_fit_a_phone_and_high_contrast_keeps_orange_for_losses(browser, tmp_path):
    installation = Installation(tmp_path).prepared("u", book=TEN_X)
    sql(installation, f"UPDATE ledger_security SET name = '{'A long name ' * 6}'")
    with installation.serving() as server:
        page = browser.new_page(viewport=PHONE)
        page.goto(f"{server.url}/settings/")
        page.fill("[name=login]", "u")
        page.fill("[name=password]", PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_label("Language").select_option("de")
        page.get_by_label("Theme").select_option("high_contrast")
        page.get_by_role("button", name="Save").first.click()
        page.wait_for_selector("html[lang=de]")
        page.goto(f"{server.url}/risk/")
        expect(page.locator("#risk_against")).to_contain_text("A long name")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        colour = "(name) => getComputedStyle(document.body).getPropertyValue(name)"
        loss, short_term = (page.evaluate(colour, name) for name in ("--loss", "--chart-2"))
        assert set(re.findall(r"#\w+", loss)).isdisjoint(re.findall(r"#\w+", short_term))
