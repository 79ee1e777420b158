import time

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from stockmaniac.accounts.models import Event, User
from tests.access.steps import (
    add_second_factor,
    code_for,
    confirmed,
    is_signed_in,
    notes,
    try_login,
)
from tests.support.installation import PASSWORD
from tests.support.pages import errors, rows, send

NEW = "another long password"


@pytest.fixture
def stranger(db, django_app_factory):
    return django_app_factory()


@pytest.mark.parametrize("path", ["/signup/", "/accounts/signup/", "/account/signup/"])
def test_nobody_can_sign_up(stranger, path):
    stranger.get(path, status=404)


def test_five_wrong_passwords_close_that_name_alone(stranger, owner, outsider):
    for name in ("owner", "OWNER", "Owner", "owner", "owner"):
        assert "not correct" in errors(try_login(stranger, name, "wrong"))[""]
    assert "Too many failed" in errors(try_login(stranger, "owner"))[""]
    try_login(stranger, "outsider")
    assert is_signed_in(stranger)


def test_the_log_does_not_keep_a_password_that_was_typed_as_the_name(stranger):
    try_login(stranger, "my secret words", "x")
    (event,) = Event.objects.values()
    assert event["kind"] == "unknown_name"
    assert "secret" not in str(event)


def test_a_second_factor_is_asked_for_and_a_code_works_once(app, stranger, django_app_factory):
    key, _codes = add_second_factor(app)
    page = try_login(stranger, "owner")
    assert not is_signed_in(stranger)
    assert "code" in errors(send(page, "item_login", code="12345"))
    send(page, "item_login", code=(code := code_for(key)))
    assert is_signed_in(stranger)
    again = try_login(django_app_factory(), "owner")
    assert "code" in errors(send(again, "item_login", code=code))
    assert Event.objects.filter(kind="wrong_code").count() == 2


def test_codes_cannot_be_guessed_without_end(app, stranger):
    key, _codes = add_second_factor(app)
    page = try_login(stranger, "owner")
    for _ in range(5):
        send(page, "item_login", code="12345")
    assert "Too many" in errors(send(page, "item_login", code=code_for(key)))["code"]


def test_a_recovery_code_works_once(app, stranger, django_app_factory):
    _key, codes = add_second_factor(app)
    assert app.get("/account/codes/file/").text.split() == codes
    send(try_login(stranger, "owner"), "item_login", code=codes[0])
    assert "9 recovery codes are left" in stranger.get("/account/").text
    again = try_login(django_app_factory(), "owner")
    assert "code" in errors(send(again, "item_login", code=codes[0]))


def test_turning_the_second_factor_off_takes_the_password(app, stranger):
    key, _codes = add_second_factor(app)
    send(try_login(stranger, "owner"), "item_login", code=code_for(key))
    page = confirmed(stranger.get("/account/").click("Turn off"))
    assert "Set up" in send(page, "account_form").maybe_follow().text


def test_a_confirmation_wears_off_but_leaves_time_for_an_open_form(visit, admin, monkeypatch):
    client, start = visit(admin), time.time()
    page = confirmed(client.get("/user_manager/new/"))
    monkeypatch.setattr(time, "time", lambda: start + 11 * 60)
    assert client.get("/user_manager/new/").location.startswith("/account/confirm/")
    send(page, "account_form", username="in-time")
    monkeypatch.setattr(time, "time", lambda: start + 26 * 60)
    assert "Nothing was saved" in notes(send(page, "account_form", username="late").follow())
    assert {user.username for user in User.objects.all()} == {"admin", "in-time"}


def test_changing_the_password_takes_the_old_one_and_ends_other_logins(app, visit, owner, stranger):
    elsewhere, page = visit(owner), app.get("/account/").click("Change password")
    for typed, field in (
        ({"current": "wrong", "password": NEW, "again": NEW}, "current"),
        ({"current": PASSWORD, "password": "password", "again": "password"}, "password"),
        ({"current": PASSWORD, "password": NEW, "again": "other"}, "again"),
        ({"current": "wrong", "password": PASSWORD, "again": PASSWORD}, "current"),
    ):
        assert list(errors(send(page, "account_form", **typed))) == [field]
    page = send(page, "account_form", current=PASSWORD, password=NEW, again=NEW).follow()
    assert len(rows(page, "#logins_form")) == 1
    assert not is_signed_in(elsewhere)
    try_login(stranger, "owner", NEW)
    assert is_signed_in(stranger)


def test_an_account_without_any_grant_can_change_its_email(db, visit):
    page = visit(User.objects.add("bare", PASSWORD, restricted=True)).get("/account/email/")
    assert "current" in errors(send(page, "account_form", email="a@example.org", current="wrong"))
    assert "a@example.org" in send(page, "account_form", current=PASSWORD).follow().text


def test_one_login_can_be_ended_or_all(app, owner, outsider, visit, django_app_factory):
    agent = "Mozilla/5.0 (Android 15; Mobile; rv:140.0) Gecko/140.0 Firefox/140.0"
    phone, other = django_app_factory(extra_environ={"HTTP_USER_AGENT": agent}), visit(outsider)
    try_login(phone, "owner")
    page = app.get("/account/")
    assert rows(page, "#logins_form")[0][0] == "Firefox, Android 127.0.0.1"
    assert phone.cookies["stockmaniac"] not in page.text
    send(page, "logins_form", "login")
    assert [is_signed_in(each) for each in (app, phone)] == [True, False]
    laptop = visit(owner)
    send(page, "logins_form", "everywhere")
    assert [is_signed_in(each) for each in (app, laptop, other)] == [False, False, True]


def test_reading_a_page_writes_nothing(app, book):
    book.enter("2024-03-04 buy symbol=X quantity=1 price=5")
    with CaptureQueriesContext(connection) as queries:
        for path in ("/", "/account/", "/settings/"):
            app.get(path)
    assert not [q for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]


def test_the_case_of_a_name_does_not_count_in_any_alphabet(db, django_app_factory):
    User.objects.add("Änne.b", PASSWORD)
    for name, is_hers in {"änne.B": True, "Ännexb": False, "Änne": False}.items():
        client = django_app_factory()
        try_login(client, name)
        assert is_signed_in(client) == is_hers
    with pytest.raises(ValidationError, match="already an account"):
        User.objects.add("änne.b", PASSWORD)
