"""Uploads to a real server, from a real browser."""

import pytest
from playwright.sync_api import expect

from stockmaniac.plugins.documents.demo import letter
from tests.support.files import MB
from tests.support.installation import PASSWORD, TEN_X, Installation

DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, size] of files) dataTransfer.items.add(new File([new Uint8Array(size)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("uploading")).prepared("owner", book=TEN_X)


def test_dropping_choosing_and_finding_in_a_browser(browser, installation):
    page, complaints = browser.new_page(), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    with installation.serving() as server:
        page.goto(f"{server.url}/dividend_editor/?position=1-1")
        page.fill("[name=login]", "owner")
        page.fill("[name=password]", PASSWORD)
        page.keyboard.press("Enter")

        advice = {"name": "Advice.pdf", "mimeType": "", "buffer": letter(["Withholding"])}
        page.locator(".drop_zone input").set_input_files(advice)
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#id_amount_error")).to_be_visible()
        expect(page.locator(".drop_zone .notice")).to_be_hidden()
        page.get_by_label("Gross amount").fill("5")
        page.get_by_role("button", name="Save").click()
        expect(page.locator(".transactions .document_link")).to_have_text("Advice.pdf")
        assert "/dividend_display/" in page.url

        page.click("#tab_position_documents")
        page.wait_for_selector("#upload_form")
        page.evaluate(DROP, [["large.bin", 100 * MB + 1]])
        expect(page.locator(".drop_zone .error")).to_contain_text("“large.bin” is over the limit")
        page.evaluate(DROP, [["one.bin", 1], ["two.bin", 2]])
        expect(page.locator("#item_infobox")).to_have_text("2 documents are stored.")
        expect(page.locator(".documents tbody tr")).to_have_count(3)

        # The text is read although the updater is off.
        for _ in range(100):
            page.goto(f"{server.url}/documents/?q=withholding")
            if page.locator(".document").count():
                break
            page.wait_for_timeout(200)
        expect(page.locator(".document")).to_contain_text("Advice.pdf")
    assert not complaints
