"""Short ways to store and upload documents, and to read their lists."""

import io

from webtest import Upload

from stockmaniac.documents.storing import store
from stockmaniac.documents.targets import Target
from stockmaniac.registry.preferences import Preferences
from tests.support.pages import text


def configure(setting, value):
    Preferences()[setting] = value


def keep(book, name, content, *targets, **details):
    return store(book.scope, name, io.BytesIO(content), targets, **details).document


def position(book, symbol, portfolio="Main"):
    return Target.of("position", book.portfolio(portfolio).pk, book.security(symbol).pk)


def booked(book, **which):
    return Target.of("transaction", book.scope.transactions().get(**which).pk)


def upload(page, files, form_id="upload_form", **values):
    """Send files, given by name, with a form."""
    form = page.forms[form_id]
    for name, value in values.items():
        form[name] = value
    fields = [(name, value) for name, value in form.submit_fields() if name != "documents"]
    fields += [("documents", Upload(name, content)) for name, content in files.items()]
    return page.test_app.post(form.action, fields, content_type="multipart/form-data")


def said(page):
    return " | ".join(text(each) for each in page.html.select("#item_infobox li"))


def names(page):
    return [each.contents[0] for each in page.html.select(".document > span:last-child")]
