"""Where a statement's rows go in a book, and what a new portfolio or security is like."""

from collections import defaultdict
from typing import Any

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.money import tidy
from stockmaniac.importing.accounts import Accounts
from stockmaniac.importing.choices import Choices
from stockmaniac.importing.directory import name_key
from stockmaniac.importing.matching import Names
from stockmaniac.importing.problems import Source
from stockmaniac.importing.reconciling import Claim
from stockmaniac.importing.shared_signs import settle_signs
from stockmaniac.importing.statement import Identity, Stated, Statement, TransactionRow
from stockmaniac.ledger.inserting import new_row
from stockmaniac.ledger.models import Portfolio, Security, Transaction
from stockmaniac.ledger.writing import Edit


class Placing:
    """`chosen` takes the rows that name no portfolio, or all of a file that names only one."""

    def __init__(self, edit: Edit, statement: Statement, chosen: str, choices: Choices) -> None:
        self.owner = edit.scope.owner
        self.names = Names(edit, choices.securities)
        self.accounts = Accounts(edit.scope.owner, statement, self.names, chosen, choices.accounts)
        self._base_currency = edit.scope.owner.base_currency
        if not statement.exports:  # which know their securities better
            self.names.recognise_renamed(statement.transactions)
        settle_signs(statement, self._base_currency, self.names.find)
        self._terms = _terms_by_name(statement)
        self._with_cash = self._portfolios_with_cash(statement)
        self._with_cash |= {name_key(s.portfolio) for s in choices.holdings if not s.security}

    def portfolio(self, source: Source, account: str, **values: Any) -> Portfolio:
        """The values are for one that is new."""
        if (source.file, account) not in self.accounts.placed:
            portfolio = self.named_portfolio(self.accounts.target(source, account), **values)
            self.accounts.placed[source.file, account] = portfolio
        return self.accounts.placed[source.file, account]

    def named_portfolio(self, name: str, **values: Any) -> Portfolio:
        defaults = {"tracks_cash": name_key(name) in self._with_cash} | values
        return self.names.portfolio(name, **defaults)

    def security(self, identity: Identity, **values: Any) -> Security:
        defaults = {"currency": self._base_currency} | self._terms_of(identity) | values
        return self.names.security(identity, **defaults)

    def successor(self, identity: Identity, old: Security) -> Security:
        defaults = {"currency": old.currency, "multiplier": old.multiplier}
        return self.names.security(identity, **defaults | self._terms_of(identity))

    def applies(self, row: TransactionRow) -> bool:
        return not row.only_with_cash or self.portfolio(row.source, row.portfolio).tracks_cash

    def transaction(self, row: TransactionRow) -> Transaction:
        values = row.values.copy()
        is_split = values["kind"] is Kind.SPLIT
        if row.portfolio or not is_split:
            values["portfolio_id"] = self.portfolio(row.source, row.portfolio).pk
        if row.to_portfolio:
            values["to_portfolio_id"] = self.portfolio(row.source, row.to_portfolio).pk
        currency = self._base_currency
        if row.security:
            security = self.names.matches.get(row.security) or self.security(row.security)
            values["security_id"], currency = security.pk, security.currency
            if row.to_security:
                values["to_security_id"] = self.successor(row.to_security, security).pk
            if values.get("price") and row.multiplier and row.multiplier != security.multiplier:
                values["price"] = tidy(values["price"] * row.multiplier / security.multiplier)
        values["currency"] = "" if is_split else values.get("currency") or currency
        # Files sign what leaves; here the type says the direction.
        if "settled" in values:
            values["settled"] = abs(values["settled"]) or None
        return new_row(Transaction, values)

    def claim(self, stated: Stated) -> Claim:
        security = self.security(stated.security) if stated.security else None
        return Claim(stated, self.portfolio(stated.source, stated.portfolio), security)

    def typed_claim(self, stated: Stated) -> Claim:
        security = self.names.find(stated.security) if stated.security else None
        if stated.security and not security:
            security = self.security(
                stated.security, currency=stated.currency or self._base_currency
            )
        return Claim(stated, self.named_portfolio(stated.portfolio), security)

    def _portfolios_with_cash(self, statement: Statement) -> set[str]:
        funded = [
            self.accounts.target(row.source, row.to_portfolio or row.portfolio)
            for row in statement.transactions
            if (row.values["kind"] is Kind.DEPOSIT and not row.only_with_cash)
            or (row.to_portfolio and not row.security)
            or row.portfolio in statement.with_cash
        ]
        funded += [
            self.accounts.target(stated.source, stated.portfolio)
            for stated in statement.stated
            if (stated.is_binding or stated.is_opening or stated.portfolio in statement.with_cash)
            and not stated.security
        ]
        return set(map(name_key, set(funded)))

    def _terms_of(self, identity: Identity) -> dict[str, Any]:
        return next((self._terms[key] for key in _keys(identity) if key in self._terms), {})


def _terms_by_name(statement: Statement) -> dict[str, dict[str, Any]]:
    """What the formats say; else the currency is that of the first trade, else of any row."""
    rows = [row for row in statement.transactions if row.security and "currency" in row.values]
    rows.sort(key=lambda row: "price" not in row.values)
    currencies = dict.fromkeys((row.security, row.values["currency"]) for row in rows)
    mentions = [
        *statement.terms,
        *((security, {"currency": currency}) for security, currency in currencies),
        *((each.security, {"currency": each.currency}) for each in statement.stated),
    ]
    terms: dict[str, dict[str, Any]] = defaultdict(dict)
    for identity, values in reversed(mentions):
        for key in _keys(identity):
            terms[key].update((name, value) for name, value in values.items() if value)
    return dict(terms)


def _keys(identity: Identity) -> list[str]:
    return [key for key in (identity.key, identity.symbol) if key]
