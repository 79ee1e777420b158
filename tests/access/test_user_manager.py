import pytest
from django.core.management import CommandError

from stockmaniac.accounts.account_settings import ROWS_A_PAGE
from stockmaniac.accounts.models import AclRecord, Event, User
from stockmaniac.registry.preferences import Preferences
from tests.access.steps import add_second_factor, confirmed, is_signed_in, notes, try_login
from tests.support.books import command
from tests.support.installation import PASSWORD
from tests.support.pages import errors, rows, send, text

NEW = "another long password"


@pytest.fixture
def boss(visit, admin):
    client = visit(admin)
    confirmed(client.get("/user_manager/new/"))
    return client


@pytest.fixture
def stranger(django_app_factory):
    return django_app_factory()


def press(client, user, button):
    """Also where the page has disabled that button."""
    path = f"/user_manager/{user.pk}/"
    token = client.get(path).forms["account_form"]["csrfmiddlewaretoken"].value
    return client.post(path, {button: 1, "csrfmiddlewaretoken": token}).maybe_follow()


def tick(client, button, *ticks):
    return send(
        client.get("/user_manager/grants/"), "grants_form", button, tick=list(ticks)
    ).follow()


def test_a_grant_does_not_open_it(app, owner):
    AclRecord.objects.create(user=owner, plugin="user_manager", granted=True)
    assert "admins only" in app.get("/user_manager/", status=403).text
    assert "/user_manager/" not in app.get("/").text


def test_a_new_account_has_every_plugin_and_chooses_its_own_password(boss, stranger):
    page = boss.get("/user_manager/").click("Add an account")
    offered = page.forms["account_form"]["password"].value
    assert "already" in errors(send(page, "account_form", username="ADMIN"))["username"]
    send(page, "account_form", username="member")
    page = try_login(stranger, "member", offered)
    assert stranger.get("/settings/").location == "/account/password/"
    assert "password" in errors(send(page, "account_form", password=offered, again=offered))
    send(page, "account_form", password=NEW, again=NEW)
    stranger.get("/settings/", status=200)
    stranger.get("/user_manager/", status=403)


def test_the_restricted_and_admin_options(boss):
    send(boss.get("/user_manager/new/"), "account_form", username="bare", restricted=True)
    send(boss.get("/user_manager/new/"), "account_form", username="deputy", admin=True)
    assert not AclRecord.objects.filter(user__username="bare").exists()
    assert User.objects.get(username="deputy").is_admin


def test_a_disabled_account_loses_its_logins_for_good(boss, app, owner, stranger):
    press(boss, owner, "disable")
    assert "disabled" in notes(try_login(stranger, "owner"))
    assert not is_signed_in(stranger)
    press(boss, owner, "enable")
    assert not is_signed_in(app)
    try_login(stranger, "owner")
    assert is_signed_in(stranger)


def test_a_reset_ends_the_logins_and_is_told_once(boss, app, owner, stranger):
    page = boss.get(f"/user_manager/{owner.pk}/")
    offered = page.forms["reset_form"]["password"].value
    send(page, "reset_form").follow()
    assert not is_signed_in(app)
    assert errors(try_login(stranger, "owner"))
    page = try_login(stranger, "owner", offered)
    assert "Your password was reset on" in notes(page)
    assert notes(page).endswith("by admin.")
    send(page, "account_form", password=NEW, again=NEW)
    assert notes(try_login(app, "owner", NEW)) == ""
    assert ["Password reset", "admin"] in [r[1:] for r in rows(app.get("/account/"), ".events")]
    assert offered not in str(list(Event.objects.values()))


def test_resetting_a_second_factor(boss, app, owner):
    add_second_factor(app)
    press(boss, owner, "reset_factor")
    assert not is_signed_in(app)
    assert "second factor was removed" in notes(try_login(app, "owner"))
    assert is_signed_in(app)


def test_the_last_admin_stays_even_beside_a_disabled_one(boss, admin):
    User.objects.add("former", PASSWORD, admin=True)
    User.objects.filter(username="former").update(is_active=False)
    for button in ("disable", "demote"):
        assert "last admin" in notes(press(boss, admin, button))
    page = send(boss.get(f"/user_manager/{admin.pk}/delete/"), "delete_form", name="admin")
    assert "last admin" in notes(page.follow())
    assert User.objects.filter(username="admin", is_admin=True, is_active=True).exists()


@pytest.mark.parametrize(("button", "then"), [("demote", "/"), ("disable", "/login/")])
def test_an_admin_can_step_down_for_another(boss, admin, app, owner, button, then):
    press(boss, owner, "promote")
    app.get("/user_manager/", status=200)
    assert press(boss, admin, button).request.path == then
    boss.get("/user_manager/", status=[302, 403])


def test_deleting_says_what_will_go_and_takes_the_name(boss, app, owner, book):
    book.enter("2024-03-04 buy symbol=X quantity=2 price=5", "2024-03-05 fee amount=1")
    page = boss.get(f"/user_manager/{owner.pk}/").click("Delete")
    assert "Portfolios 1 Transactions 2 " in text(page.html.select_one(".facts"))
    assert "name" in errors(send(page, "delete_form", name="admin"))
    assert "owner is deleted" in notes(send(page, "delete_form", name="owner").follow())
    assert not is_signed_in(app)


def test_the_grid_changes_a_cell_from_the_next_request(boss, app, owner, outsider):
    assert "1 permission has" in notes(tick(boss, "prohibit", f"{owner.pk}:settings"))
    app.get("/settings/", status=403)
    assert outsider.acl.get(plugin="settings").granted
    page = tick(boss, "remove", f"{outsider.pk}:settings")
    assert ["Settings", "Not granted", "Prohibited"] in rows(page, "#grants_form")
    tick(boss, "grant", f"{owner.pk}:settings")
    app.get("/settings/", status=200)


def test_the_grid_changes_rows_columns_and_everything(boss, owner, outsider):
    tick(boss, "remove", f"{owner.pk}:*", "*:settings")
    assert not owner.acl.exists()
    assert {"settings", "cash_editor"} & set(outsider.acl.values_list("plugin", flat=True)) == {
        "cash_editor"
    }
    cells = [row[1:] for row in rows(tick(boss, "grant", "*:*"), "#grants_form") if row[1:]]
    assert {tuple(row) for row in cells} == {("Granted", "Granted")}


def test_a_default_holds_for_those_who_have_not_chosen(boss, owner, outsider):
    outsider.preferences[ROWS_A_PAGE] = 7
    page = boss.get("/user_manager/defaults/")
    send(page, "settings_account.base_currency", **{"account.rows_a_page": 40})
    assert [Preferences(user.pk)[ROWS_A_PAGE] for user in (owner, outsider)] == [40, 7]


def test_the_installations_settings_are_on_that_page_alone(boss, app):
    page = boss.get("/user_manager/defaults/")
    (form,) = {f for f in page.forms.values() if "updater.quotes_workers" in f.fields}
    page = send(page, form.id, **{"updater.quotes_workers": 7}).follow()
    assert page.forms[form.id]["updater.quotes_workers"].value == "7"
    assert "updater.quotes_workers" not in app.get("/settings/").text


def test_the_log_has_logins_and_what_admins_did(boss, owner, stranger):
    try_login(stranger, "owner", "wrong")
    try_login(stranger, "owner")
    tick(boss, "prohibit", f"{owner.pk}:settings")
    assert [row[1:] for row in rows(boss.get("/user_manager/log/?q=Owner"), ".events")] == [
        ["owner", "Plugins prohibited Settings", "admin 127.0.0.1"],
        ["owner", "Signed in", "127.0.0.1"],
        ["owner", "Wrong password", "127.0.0.1"],
    ]


def test_a_locked_out_admin_recovers_from_the_command_line(app, stranger, monkeypatch):
    add_second_factor(app)
    for _ in range(5):
        try_login(stranger, "owner", "wrong")
    User.objects.update(is_active=False)
    monkeypatch.setenv("STOCKMANIAC_PASSWORD", NEW)
    with pytest.raises(CommandError, match="no user 'nobody'"):
        command("recover", "nobody")
    command("recover", "owner", "--admin")
    assert "command line" in notes(try_login(stranger, "owner", NEW))
    stranger.get("/user_manager/", status=200)
    assert not is_signed_in(app)
