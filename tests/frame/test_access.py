import pytest
from django.core.management import CommandError
from django.db import connection

from stockmaniac.accounts.account_settings import BASE_CURRENCY, NUMBER_FORMAT, TIME_ZONE
from stockmaniac.accounts.first_admin import first_admin_path
from stockmaniac.accounts.models import AclRecord, User
from stockmaniac.ledger.models import Transaction
from tests.support.books import Book, command
from tests.support.installation import PASSWORD
from tests.support.pages import errors, send


@pytest.fixture
def position(book):
    book.enter("2024-03-04 buy symbol=X quantity=1 price=5")
    return book.position("X")


@pytest.mark.parametrize("path", ["/", "/order_editor/", "/portfolio/new/", "/object_manager/"])
def test_a_visitor_is_sent_to_the_login(db, django_app, path):
    assert django_app.get(path).location == f"/login/?next={path}"


def test_a_wrong_password_and_signing_out(django_app, app):
    page = send(django_app.get("/login/"), "item_login", login="owner", password="wrong")
    assert "not correct" in errors(page)[""]
    send(app.get("/"), "item_logout")
    assert app.get("/").status_int == 302


def test_a_revoked_plugin_is_missing_and_refused_from_the_next_request(app, position):
    editor = app.get(f"/order_editor/?{position}")
    AclRecord.objects.filter(plugin="order_editor").update(granted=False)
    AclRecord.objects.filter(plugin="object_manager").delete()
    page = app.get(f"/info_display/?{position}")
    assert "/order_editor/" not in page.text
    assert "/object_manager/" not in page.text
    assert "may not use “Buy or sell”" in app.get("/order_editor/", status=403).text
    editor.forms["transaction_form"].submit(status=403)


def test_a_restricted_account_has_the_main_page_only_and_an_admin_needs_no_grant(db, visit):
    for name, is_admin, status in (("restricted", False, 403), ("boss", True, 200)):
        user = User.objects.add(name, PASSWORD, admin=is_admin, restricted=True)
        Book(user).enter("2024-03-04 buy symbol=X quantity=1 price=5")
        client = visit(user)
        client.get("/", status=200)
        client.get("/order_display/", status=status)


def test_another_users_objects_are_not_found_even_by_an_admin(visit, admin, book, position):
    theirs = Book(admin)
    theirs.enter("2024-03-04 buy symbol=Y quantity=1 price=5")
    client, portfolio, security = visit(admin), book.portfolio().pk, book.security("X").pk
    for path in (
        f"/?portfolio={portfolio}",
        f"/info_display/?{position}",
        f"/info_display/?position={theirs.portfolio().pk}-{security}",
        f"/?portfolio={theirs.portfolio().pk}&{position}",
        f"/order_editor/{book.scope.transactions().get().pk}/",
        f"/portfolio/{portfolio}/",
        f"/object_manager/{security}/prices/",
        "/?portfolio=" + "9" * 30,
    ):
        client.get(path, status=404)
    form = client.get(f"/dividend_editor/?{theirs.position('Y')}").forms["transaction_form"]
    form["amount"] = "1"
    form["portfolio"].force_value(portfolio)
    form["security"].force_value(security)
    assert errors(form.submit()).keys() == {"portfolio", "security"}
    assert Transaction.objects.count() == 2


def test_pages_are_private_and_load_nothing_from_elsewhere(app):
    headers = app.get("/").headers
    assert "no-store" in headers["Cache-Control"]
    assert "default-src 'self'" in headers["Content-Security-Policy"]


def test_a_form_from_another_site_is_refused(app):
    assert "expired" in app.post("/portfolio/new/", {"name": "X"}, status=403).text


def test_a_failure_shows_the_fatal_error_page_and_no_traceback(client, owner, settings):
    settings.DEBUG_PROPAGATE_EXCEPTIONS = False
    client.force_login(owner)
    client.raise_request_exception = False

    def broken(execute, sql, *arguments):
        if "ledger_book" in sql:
            raise OSError("secret detail")
        return execute(sql, *arguments)

    with connection.execute_wrapper(broken):
        response = client.get("/")
    assert response.status_code == 500
    assert 'id="item_fatalerror"' in response.text
    assert "secret detail" not in response.text


@pytest.mark.parametrize(
    ("language", "currency", "numbers"),
    [
        ("de-CH,de;q=0.9", "CHF", "apostrophe"),
        ("de", "EUR", "comma"),
        ("fr-CA", "CAD", "space"),
        ("en-US", "USD", "point"),
        ("*", "EUR", "point"),
    ],
)
def test_the_first_admin_link_works_once_and_guesses_from_the_browser(
    db, django_app, language, currency, numbers
):
    path = first_admin_path()
    django_app.get("/setup/guess/", status=404)
    page = django_app.get(path, headers={"Accept-Language": language})
    assert list(errors(send(page, "item_login", username="first", password="password"))) == [
        "password"
    ]
    assert (
        'id="portfolio_form"'
        in send(page, "item_login", password=PASSWORD, time_zone="Europe/Zurich").follow().text
    )
    user = User.objects.get(is_admin=True)
    assert [user.preferences[each] for each in (BASE_CURRENCY, NUMBER_FORMAT, TIME_ZONE)] == [
        currency,
        numbers,
        "Europe/Zurich",
    ]
    django_app.get(path, status=404)


def test_adduser(db, monkeypatch, visit):
    monkeypatch.setenv("STOCKMANIAC_PASSWORD", PASSWORD)
    command("adduser", "second", "--restricted", "--currency", "chf")
    user = User.objects.get()
    assert (user.base_currency, user.is_admin, user.acl.count()) == ("CHF", False, 0)
    visit(user)
    for arguments, cause in (
        (["SECOND"], "already an account"),
        (["a b"], "valid username"),
        (["x", "--currency=ZZZ"], "ZZZ"),
    ):
        with pytest.raises(CommandError, match=cause):
            command("adduser", *arguments)
