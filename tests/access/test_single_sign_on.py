"""In a browser, since only that holds the way to the provider and back to the CSP."""

from playwright.sync_api import expect

from tests.support.identity import CLIENT, SECRET, Provider
from tests.support.installation import PASSWORD, Installation


def test_it_is_off_unless_configured(db, django_app):
    assert "single_sign_on_form" not in django_app.get("/login/").forms
    django_app.get("/login/oidc/callback/", status=404)


def test_a_provider_opens_only_the_account_that_was_linked(tmp_path, browser):
    provider = Provider()
    installation = Installation(
        tmp_path,
        STOCKMANIAC_OIDC_ISSUER=provider.url,
        STOCKMANIAC_OIDC_CLIENT_ID=CLIENT,
        STOCKMANIAC_OIDC_CLIENT_SECRET=SECRET,
        STOCKMANIAC_OIDC_NAME="Club ID",
    ).prepared("member")
    page = browser.new_page()

    def come_as(subject):
        provider.subject = subject
        page.context.clear_cookies()
        page.goto(f"{server.url}/account/")
        page.get_by_role("button", name="Sign in with Club ID").click()

    def type_password():
        page.fill("[name=password]", PASSWORD)
        page.keyboard.press("Enter")

    notes = page.locator("#item_infobox")
    with installation.serving() as server:
        come_as("17")
        expect(notes).to_contain_text("No account here is linked")

        page.fill("[name=login]", "member")
        type_password()
        page.wait_for_url(f"{server.url}/")
        page.goto(f"{server.url}/account/")
        page.get_by_role("link", name="Link", exact=True).click()
        type_password()
        page.get_by_role("button", name="Link").click()
        expect(page.locator(".deeds")).to_contain_text("Unlink")

        come_as("17")
        expect(page.locator("h1")).to_have_text("Your account member")
        come_as("18")
        expect(notes).to_contain_text("No account here is linked")

        provider.audience = "another client"
        come_as("17")
        expect(notes).to_contain_text("did not succeed")
        provider.audience = CLIENT

        installation.run("recover", "member")
        come_as("17")
        expect(notes).to_contain_text("No account here is linked")

        provider.stop()
        come_as("17")
        expect(notes).to_contain_text("did not succeed")
