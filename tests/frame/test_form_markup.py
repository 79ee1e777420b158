"""The quick ways to write an input or a list give the markup of Django's own templates."""

import pytest
from bs4 import BeautifulSoup
from django import forms
from django.forms.renderers import DjangoTemplates

from stockmaniac.notation.fields import LongSelect
from stockmaniac.pages.form_renderer import Renderer

TYPED = "\"><script>&amp; 'é"
ATTRIBUTES = {"required": True, "disabled": False, "maxlength": 0, "title": TYPED}
CHOICES = [("", "All"), (11, "Eleven"), (1, '<option value="11"'), (TYPED, TYPED)]


def elements(markup):
    tags = BeautifulSoup(markup, "html.parser").find_all()
    return [(tag.name, tag.attrs, tag.get_text("|", strip=True)) for tag in tags]


@pytest.mark.parametrize("value", [None, "", 0, True, TYPED])
@pytest.mark.parametrize(
    "widget", [forms.TextInput, forms.HiddenInput, forms.CheckboxInput, forms.SearchInput]
)
def test_an_input(widget, value):
    ours, theirs = (
        widget().render("name", value, dict(ATTRIBUTES), renderer)
        for renderer in (Renderer(), DjangoTemplates())
    )
    assert elements(ours) == elements(theirs)


@pytest.mark.parametrize("value", [None, "", 1, TYPED])
@pytest.mark.parametrize("widget", [forms.RadioSelect, forms.CheckboxSelectMultiple])
@pytest.mark.parametrize("attributes", [{}, {"id": "kind", "class": "wide", **ATTRIBUTES}])
def test_a_list_of_inputs(widget, value, attributes):
    ours, theirs = (
        widget(choices=CHOICES).render("name", value, dict(attributes), renderer)
        for renderer in (Renderer(), DjangoTemplates())
    )
    assert elements(ours) == elements(theirs)


@pytest.mark.parametrize("value", [None, "", 1, "11", TYPED, "unknown"])
def test_a_long_list(value):
    ours, theirs = (
        widget(choices=CHOICES).render("name", value, dict(ATTRIBUTES), DjangoTemplates())
        for widget in (LongSelect, forms.Select)
    )
    assert elements(ours) == elements(theirs)
