from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.models import User
from stockmaniac.importing.files import File, refuse_if_too_large
from stockmaniac.ledger.models import Security
from stockmaniac.notation.fields import LongSelect
from stockmaniac.plugins.news.addresses import feed_address
from stockmaniac.plugins.news.headlines import follow_headlines, has_headlines
from stockmaniac.plugins.news.mentions import interest_in, match_again, securities_of
from stockmaniac.plugins.news.models import LONGEST_NAME, LONGEST_URL, Interest
from stockmaniac.plugins.news.opml import LARGEST_OPML, FeedList, read_opml
from stockmaniac.plugins.news.subscribing import Found, Offer, find_feed
from stockmaniac.plugins.news.text import one_line, words_of
from stockmaniac.updater.work import FetchError

MOST_KEYWORDS = 30


class AddFeedForm(forms.Form):
    url = forms.CharField(
        label=_("Address of a feed or a website"),
        max_length=LONGEST_URL,
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "off"}),
    )

    def clean_url(self) -> Found | list[Offer]:
        url = feed_address(self.cleaned_data["url"])
        if not url:
            raise ValidationError(_("This is not an http or https address."))
        try:
            return find_feed(url)
        except FetchError as error:
            raise ValidationError(str(error)) from None


class OpmlForm(forms.Form):
    file = forms.FileField(label=_("OPML file from another feed reader"))

    def clean_file(self) -> FeedList:
        upload = self.cleaned_data["file"]
        refuse_if_too_large(upload.name, upload.size, LARGEST_OPML)
        feeds = read_opml(File(upload.name, upload.read()))
        if feeds is None:
            raise ValidationError(_("This is not an OPML file."))
        return feeds


class NameForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        help_text=_("Leave it empty to use the feed's own title."),
        max_length=LONGEST_NAME,
        required=False,
    )

    def clean_name(self) -> str:
        return one_line(self.cleaned_data["name"])


class AssignForm(forms.Form):
    security = forms.ModelChoiceField(
        Security.objects.none(),
        label=_("Assign to"),
        empty_label=_("Choose a security"),
        widget=LongSelect,
    )

    def __init__(self, securities: QuerySet[Security], data: Any) -> None:
        super().__init__(data)
        self.fields["security"].queryset = securities  # type: ignore[attr-defined]


class InterestForm(forms.Form):
    keywords = forms.CharField(
        label=_("Keywords"),
        help_text=_(
            "Brands, products or other names, separated by commas. "
            "One in capitals matches only in capitals."
        ),
        widget=forms.Textarea({"rows": 2}),
        max_length=2000,
        required=False,
    )
    headlines = forms.BooleanField(
        label=_("Fetch its headlines from the quote source"), required=False
    )

    def __init__(self, security: Security, data: Any) -> None:
        interest = interest_in(security)
        initial = {"keywords": ", ".join(interest.keywords), "headlines": interest.headlines}
        super().__init__(data, initial=initial)
        self.security = security
        if not has_headlines(security):
            del self.fields["headlines"]

    def clean_keywords(self) -> list[str]:
        typed = self.cleaned_data["keywords"].replace("\n", ",").replace(";", ",").split(",")
        keywords = list(dict.fromkeys(filter(None, map(one_line, typed))))
        if len(keywords) > MOST_KEYWORDS:
            raise ValidationError(_("There can be at most %d keywords.") % MOST_KEYWORDS)
        for keyword in keywords:
            if len(words_of(keyword)) < 2:
                raise ValidationError(_("“%s” is too short for a keyword.") % keyword)
        return keywords

    def save(self, owner: User) -> None:
        Interest.objects.update_or_create(security=self.security, defaults=self.cleaned_data)
        follow_headlines(owner, securities_of(owner))
        match_again(securities_of(owner).get(pk=self.security.pk))
