import secrets
from copy import copy

from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.models import FormerSecurity, Security
from stockmaniac.ledger.relisting import keep_from_listing
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit
from stockmaniac.market.forms import SymbolField
from stockmaniac.market.models import Listing
from stockmaniac.pages.forms import BookForm


class SymbolForm(BookForm):
    """A new symbol, ISIN or name. Imports go on knowing the old ones."""

    symbol = forms.CharField(label=_("New symbol"), max_length=40)
    isin = forms.CharField(label=_("New ISIN"), max_length=12, required=False)
    name = forms.CharField(label=_("New name"), max_length=200)
    quoted_as = SymbolField(
        label=_("Symbol at the quote source"),
        help_text=_("The prices and splits so far are kept."),
    )

    def __init__(self, request: Request, security: Security) -> None:
        super().__init__(request, Scope.of(request.user), security)
        self.listing = Listing.objects.filter(pk=security.listing_id or 0).first()
        self.security = security
        if self.listing:
            self.initial["quoted_as"] = self.listing.symbol
        else:
            del self.fields["quoted_as"]

    def clean_isin(self) -> str:
        return str(self.cleaned_data["isin"]).upper()

    def book(self, edit: Edit) -> None:
        old, new = self.security, self.filled(copy(self.security), "symbol", "isin", "name")
        if self.listing and "quoted_as" in self.changed_data:
            symbol = self.cleaned_data["quoted_as"]
            listing = Listing.objects.get_or_create(source=self.listing.source, symbol=symbol)[0]
            keep_from_listing(edit, copy(old), listing)
            new.listing = listing
        edit.save(new)
        if (old.symbol, old.isin) != (new.symbol, new.isin):
            # No security has had a negative id, so imports take this for a name and nothing more.
            FormerSecurity.objects.create(
                pk=-secrets.randbits(62),
                security=new,
                symbol=old.symbol,
                isin=old.isin,
                currency=old.currency,
            )
