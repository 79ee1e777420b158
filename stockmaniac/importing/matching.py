"""Match the names in a statement to the user's portfolios and securities, creating what is new."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from stdnum import isin

from stockmaniac.accounts.account_settings import COST_METHOD
from stockmaniac.importing.directory import LONGEST_NAME, Directory, name_key
from stockmaniac.importing.models import SecurityRule
from stockmaniac.importing.renamed import Renamings
from stockmaniac.importing.statement import Identity, TransactionRow
from stockmaniac.ledger.models import FormerSecurity, Portfolio, Security
from stockmaniac.ledger.securities import free_symbol
from stockmaniac.ledger.writing import Edit


class Names:
    """The book's portfolios and securities, by what files call them."""

    def __init__(self, edit: Edit, corrections: Mapping[str, int]) -> None:
        self._edit = edit
        self._portfolios = {name_key(each.name): each for each in edit.scope.portfolios()}
        self.new_portfolios: list[Portfolio] = []
        self.new_securities: list[Security] = []
        self._securities = Security.objects.filter(owner=edit.scope.owner).in_bulk()
        self._present = Directory(self._securities.values())
        # A merge that was undone has brought its security back.
        formers = FormerSecurity.objects.filter(security__owner=edit.scope.owner)
        self._formers = [former for former in formers if former.pk not in self._securities]
        merged = {former.pk: self._securities[former.security_id] for former in self._formers}
        self._renamings = Renamings(self._securities | merged)
        rules = SecurityRule.objects.filter(owner=edit.scope.owner)
        remembered = dict(rules.values_list("key", "security"))
        self._corrected = {
            key: self._securities.get(pk) for key, pk in (remembered | dict(corrections)).items()
        }
        self._corrections = corrections
        self._pinned: dict[Identity, Security] = {}
        self._known_by_rows: dict[Identity, Security] = {}
        self.matches: dict[Identity, Security] = {}

    @property
    def corrected(self) -> set[str]:
        """The keys of the identities that the user has matched, now or earlier."""
        return set(self._corrected)

    def doubts(self) -> list[str]:
        codes = (each.isin for each in self.new_securities if each.isin)
        text = _("The check digit of the ISIN %s is wrong.")
        doubts = [text % code for code in codes if not isin.is_valid(code)]
        text = _("“%(old)s” is taken for %(new)s, which had that name before.")
        renamed = {
            text % {"old": identity, "new": f"{security.name} ({security.symbol})"}
            for identity, security in self.matches.items()
            if identity.key not in self._corrected and self.renamed(identity) == security
        }
        return doubts + sorted(renamed)

    def by_id(self, pk: int) -> Security:
        return self._securities[pk]

    def has_portfolio(self, name: str) -> bool:
        return name_key(name) in self._portfolios

    def pin(self, security: Security, *identities: Identity) -> None:
        """Settle what exactly these stand for, in this import."""
        self._pinned |= dict.fromkeys(identities, security)

    def remember(self) -> None:
        """Keep the user's corrections for later imports."""
        for key in self._corrections:
            if security := self._corrected[key]:
                SecurityRule.objects.update_or_create(
                    owner=self._edit.scope.owner, key=key, defaults={"security": security}
                )

    def portfolio(self, name: str, **defaults: Any) -> Portfolio:
        """The portfolio of this name. The defaults are for one that is new."""
        portfolio = self._portfolios.get(name_key(name))
        if portfolio is None:
            defaults.setdefault("cost_method", self._edit.scope.owner.preferences[COST_METHOD])
            portfolio = Portfolio(name=name, **defaults)
            self._edit.save(portfolio)
            self._portfolios[name_key(name)] = portfolio
            self.new_portfolios.append(portfolio)
        return portfolio

    def security(self, identity: Identity, **defaults: Any) -> Security:
        """The security of this symbol or ISIN. The defaults are for one that is new."""
        security = self.find(identity) or self.create(identity, defaults)
        is_new_isin = identity.isin and not security.isin and identity not in self._pinned
        if is_new_isin and not self.renamed(identity):
            self.update(security, {"isin": identity.isin})
        self.matches[identity] = security
        return security

    def update(self, record: Portfolio | Security, values: dict[str, Any]) -> None:
        before = {name: getattr(record, name) for name in values}
        if before == values:
            return
        vars(record).update(values)
        try:
            self._edit.save(record)
        except ValidationError:
            vars(record).update(before)
            raise
        if isinstance(record, Security):
            self._present.add(record)

    def former_ids(self) -> dict[int, list[int]]:
        """For each security, the ids of those that were merged into it."""
        ids: dict[int, list[int]] = {}
        for former in self._formers:
            ids.setdefault(former.security_id, []).append(former.pk)
        return ids

    def former(self, identity: Identity) -> FormerSecurity | None:
        """The security that a file means, if that has since been merged into another."""
        key = name_key(str(identity)) if self._formers else ""
        for former in self._formers if key not in self._present.by_symbol else ():
            isins_agree = not (identity.isin and former.isin) or identity.isin == former.isin
            only_it_had = {former.isin} - {""} - self._present.by_isin.keys()
            if (name_key(former.symbol) == key and isins_agree) or identity.isin in only_it_had:
                return former
        return None

    def renamed(self, identity: Identity) -> Security | None:
        """The security that a file means, if the user has given that another name since."""
        if not self._renamings:
            return None
        if known := self._known_by_rows.get(_without_description(identity)):
            return known
        return None if self._present.find(identity) else self._renamings.find(identity)

    def recognise_renamed(self, rows: Sequence[TransactionRow]) -> None:
        """Rows that were imported before show what a name means, even if another has it now."""
        by_identity = defaultdict(list)
        for row in rows if self._renamings else ():
            for identity in filter(None, (row.security, row.to_security)):
                by_identity[_without_description(identity)].append(row)
        for identity, own in by_identity.items():
            if meant := self._renamings.find_by_rows(identity, own, self._present.find(identity)):
                self._known_by_rows[identity] = meant
                if identity.symbol:  # as its prices name it
                    self._known_by_rows.setdefault(Identity(identity.symbol), meant)

    def describe(self, security: Security, values: dict[str, Any]) -> None:
        """As a file of securities does. It does not bring back a name that the user has changed."""
        is_old = self._renamings.had_name(security, values.get("name", ""))
        self.update(security, (values | {"name": security.name}) if is_old else values)

    def hand_over_symbol(self, old: Security, new: Security, symbol: str) -> None:
        """After a change of ISIN the ticker, and so the quotes, belong to the new security."""
        if new in self.new_securities and old.isin and new.symbol != symbol == old.symbol:
            self.update(old, {"symbol": free_symbol(old.isin, self._present.by_symbol)})
            del self._present.by_symbol[name_key(new.symbol)]
            self.update(new, {"symbol": symbol})

    def find(self, identity: Identity) -> Security | None:
        if identity in self._pinned:
            return self._pinned[identity]
        if identity.key in self._corrected:
            return self._corrected[identity.key]
        if former := self.former(identity):
            return self._securities[former.security_id]
        return self.renamed(identity) or self._present.find(identity)

    def create(self, identity: Identity, defaults: dict[str, Any]) -> Security:
        if not identity:
            raise ValidationError(_("The symbol is missing."))
        if not defaults.get("currency"):
            cause = _(
                "The currency of %s is not known. Give it in a securities file or a transaction."
            )
            raise ValidationError(cause % str(identity))
        symbol = str(identity)
        if name_key(symbol) in self._present.by_symbol or not (identity.symbol or identity.isin):
            symbol = free_symbol(symbol, self._present.by_symbol)
        name = identity.name[:LONGEST_NAME] or str(identity)
        security = Security(symbol=symbol, isin=identity.isin, **{"name": name, **defaults})
        self._edit.save(security)
        self._present.add(security)
        self._securities[security.pk] = security
        self.new_securities.append(security)
        if identity.key in self._corrected:
            self._corrected[identity.key] = security
        return security


def _without_description(identity: Identity) -> Identity:
    return identity._replace(name="") if identity.symbol or identity.isin else identity
