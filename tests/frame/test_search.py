import pytest

from stockmaniac.accounts.account_settings import LANGUAGE
from stockmaniac.accounts.models import AclRecord, User
from stockmaniac.ledger.models import Share
from tests.support.books import command
from tests.support.installation import PASSWORD
from tests.support.pages import send, text, without_tokens


def found(client, words):
    page = send(client.get("/"), "quick_search", q=words)
    return {
        text(each.h2): [text(a) for a in each.select("li a")]
        for each in page.html.select("section.card")
    }


@pytest.mark.django_db(transaction=True)
def test_one_box_finds_positions_documents_news_and_pages_as_far_as_permitted(settings, visit):
    settings.DEMO = True
    command("fill_demo")
    user = User.objects.get(username="demo")
    user.set_password(PASSWORD)
    user.save()
    client = visit(user)
    results = found(client, "nvlm")
    assert results["Positions"] == ["Novalume Semiconductors"]
    assert all("NVLM" in name for name in results["Documents"])
    assert "Novalume" in found(client, "novalume")["News"][0]
    assert found(client, "perform")["Pages"][:2] == ["Performance", "By position"]

    User.objects.filter(pk=user.pk).update(is_admin=False)
    AclRecord.objects.filter(user=user).delete()
    assert found(client, "novalume").keys() == {"Positions"}
    assert not found(client, "perform")


def test_of_another_users_positions_only_the_shared_ones_are_found(book, outsider, visit):
    book.enter(
        "2024-03-04 buy symbol=XA quantity=1 price=1",
        "2024-03-04 buy symbol=XB quantity=1 price=1 portfolio=Private",
    )
    Share.objects.create(portfolio=book.portfolio(), guest=outsider, may_write=False)
    page = visit(outsider).get("/search/?q=x")
    assert [text(each) for each in page.html.select(".results")[0].select("li")] == ["XA XA · Main"]
    assert "XB" not in without_tokens(page)


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "backup return tax language password theme"),
        ("de", "Sicherung Rendite Steuer Sprache Passwort Design"),
        ("fr", "sauvegarde rendement impot langue passe thème"),
        ("es", "copia rentabilidad impuesto idioma contraseña tema"),
    ],
)
def test_the_usual_words_find_a_page_or_a_setting(admin, visit, language, words):
    admin.preferences[LANGUAGE] = language
    client = visit(admin)
    urls = ["/user_manager/backups/", "/performance/", "/gains/", "/settings/#id_account.language"]
    urls += ["/account/", "/settings/#id_account.theme"]
    for word, url in zip(words.split(), urls, strict=True):
        links = client.get("/search/", {"q": word}).html.select(".results a")
        assert url in [link["href"] for link in links], word


def test_denied_pages_and_their_settings_are_not_found(app, owner):
    assert found(app, "backup") == {"Pages": ["Export"]}
    assert not found(app, "workers")
    assert "Settings" in found(app, "tax")
    AclRecord.objects.filter(user=owner).exclude(plugin="settings").delete()
    assert not found(app, "tax")
