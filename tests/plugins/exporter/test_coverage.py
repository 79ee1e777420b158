from django.apps import apps

from stockmaniac.accounts.models import User
from stockmaniac.importing.parts import EXPORT_PARTS

IN_THE_TABLES = {
    f"ledger.{n}" for n in ("Portfolio", "Security", "Transaction", "OwnPrices", "OwnRates")
}
LEFT_OUT = {
    "about the account, not its records": {
        "accounts.AclRecord",
        "accounts.Event",
        "accounts.Login",
        "account.EmailAddress",
        "account.EmailConfirmation",
        "mfa.Authenticator",
        "socialaccount.SocialAccount",
        "socialaccount.SocialToken",
    },
    "gives access to this installation": {"api.App", "api.Batch", "api.Grant", "api.Token"},
    "names other accounts": {"ledger.Share"},
    "holds only with this installation's ids": {
        "ledger.Book",
        "ledger.Change",
        "ledger.Changeset",
        "ledger.FormerSecurity",
    },
    "made or fetched again": {
        "documents.Thumbnail",
        "documents.Words",
        "importing.PassingQuote",
    },
    "the outbox, whose messages the inbox has too": {"alerts.Delivery"},
    "not yet imported": {"importer.Draft", "importer.Piece"},
}


def users_models():
    found, count = {User}, 0
    while count < (count := len(found)):
        found |= {
            model
            for model in apps.get_models()
            for field in model._meta.fields
            if field.related_model in found
        }
    return {model._meta.label for model in found - {User}}


def test_every_model_of_a_user_is_exported_or_named_as_left_out():
    exported = IN_THE_TABLES | {model._meta.label for p in EXPORT_PARTS for model in p.models}
    left_out = set().union(*LEFT_OUT.values())
    assert "comments.Comment" in users_models()
    assert users_models() - exported - left_out == set()
    assert exported & left_out == set()
