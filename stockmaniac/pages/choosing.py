"""From what the user typed to a security: one of their own, a listing, or a new unlisted one."""

from functools import cached_property
from typing import NamedTuple

from django.core import signing
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from stdnum import isin

from stockmaniac.accounting.money import major_unit
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.securities import find_securities, free_symbol
from stockmaniac.ledger.writing import Edit
from stockmaniac.market.models import Listing
from stockmaniac.market.sources import Hit, search
from stockmaniac.updater.work import FetchError

UNLISTED = "unlisted"
_MOST_OWN_MATCHES = 6


class Option(NamedTuple):
    value: str
    title: str
    detail: str


class Found(NamedTuple):
    """A search and its result. The form carries it along, so that saving needs no network."""

    text: str
    hits: list[Hit]
    failure: str


class SecurityChoice:
    """The state of one security field."""

    def __init__(self, ledger: Ledger, text: str, choice: str = "", carried: str = "") -> None:
        self.ledger = ledger
        self.text = text.replace("\0", "").strip()[:200]
        self._earlier = _unpack(carried, self.text)
        # A choice among the hits of another search means nothing.
        self.choice = choice if self._earlier else ""

    @cached_property
    def exact(self) -> Security | None:
        """The user's one security of exactly this symbol, ISIN or name."""
        found = find_securities(self.ledger.securities.values(), self.text)
        return found[0] if len(found) == 1 else None

    @cached_property
    def found(self) -> Found | None:
        """The search, unless there is nothing to search for."""
        if self.exact or not self.text:
            return None
        if self._earlier and (self.choice or not self._earlier.failure):
            return self._earlier
        try:
            return Found(self.text, search(self.text), "")
        except FetchError as error:
            return Found(self.text, [], str(error))

    @property
    def carried(self) -> str:
        return signing.dumps(self.found, salt=__name__, compress=True) if self.found else ""

    @cached_property
    def options(self) -> list[Option]:
        if self.found is None:
            return []
        return [
            *(
                Option(f"own:{s.pk}", s.name, _("%s · in your book") % s.symbol)
                for s in self._similar
            ),
            *(Option(_value(hit), hit.name, _details(hit)) for hit in self.found.hits),
            Option(UNLISTED, _("Create “%s”") % self.text, _("Unlisted: you enter its prices")),
        ]

    @property
    def suggested(self) -> str:
        """What is ticked. A listing is never ticked for the user: it could be a stranger."""
        return self.choice or (UNLISTED if len(self.options) == 1 else "")

    @property
    def own(self) -> Security | None:
        return self.exact or next((s for s in self._similar if self.choice == f"own:{s.pk}"), None)

    @property
    def hit(self) -> Hit | None:
        return (
            next((h for h in self.found.hits if _value(h) == self.choice), None)
            if self.found
            else None
        )

    @property
    def is_made(self) -> bool:
        return bool(self.own or self.hit or self.choice == UNLISTED)

    def listing(self) -> Listing | None:
        hit = self.hit
        return hit and Listing.objects.get_or_create(source=hit.source, symbol=hit.symbol)[0]

    def security(self, edit: Edit, currency: str, **terms: object) -> Security:
        """The chosen security, created if it is new. `currency` is the user's, and may be empty."""
        if self.own:
            return self.own
        known, hit, listing = (
            list(Security.objects.filter(owner=edit.scope.owner)),
            self.hit,
            self.listing(),
        )
        # By guessing at names, a guest must not reach what the owner keeps elsewhere.
        for security in known if listing else edit.scope.securities():
            if (security.listing_id == listing.pk) if listing else (security.name == self.text):
                return security
        if hit and not (hit.currency or currency):
            raise ValidationError({"currency": _("The source did not name a currency. Choose it.")})
        security = Security(
            symbol=free_symbol(hit.symbol if hit else self.text, (each.symbol for each in known)),
            name=hit.name[:200] if hit else self.text,
            currency=major_unit(hit.currency)[0]
            if hit and hit.currency
            else currency or self.ledger.currency,
            isin=isin.compact(self.text) if isin.is_valid(self.text) else "",
            listing=listing,
            **terms,
        )
        edit.save(security)
        return security

    @cached_property
    def _similar(self) -> list[Security]:
        text = self.text.casefold()
        symbols = {hit.symbol for hit in self.found.hits} if self.found else set()
        similar = [
            each
            for each in self.ledger.securities.values()
            if each.symbol in symbols or text in f"{each.name} {each.symbol} {each.isin}".casefold()
        ]
        return similar[:_MOST_OWN_MATCHES]


def _value(hit: Hit) -> str:
    return f"{hit.source}:{hit.symbol}"


def _details(hit: Hit) -> str:
    return " · ".join(filter(None, (hit.symbol, hit.exchange, major_unit(hit.currency)[0])))


def _unpack(carried: str, text: str) -> Found | None:
    try:
        searched, hits, failure = signing.loads(carried, salt=__name__)
    except signing.BadSignature:
        return None
    return Found(text, [Hit(*hit) for hit in hits], failure) if searched == text else None
