"""Which portfolio each of the files' accounts goes to, now and the next time."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from django.utils.translation import gettext as _

from stockmaniac.accounts.models import User
from stockmaniac.importing.directory import name_key
from stockmaniac.importing.exports import FORMAT
from stockmaniac.importing.matching import Names
from stockmaniac.importing.models import AccountRule
from stockmaniac.importing.native import NATIVE
from stockmaniac.importing.problems import Source
from stockmaniac.importing.statement import Statement, cash_beside
from stockmaniac.ledger.models import Portfolio


class Accounts:
    """An account is named as the statement names it; the empty name stands for none."""

    def __init__(
        self, owner: User, statement: Statement, names: Names, chosen: str, said: Mapping[str, str]
    ) -> None:
        self._owner, self._statement, self._names = owner, statement, names
        self._chosen, self._said = chosen, dict(said)
        self._by_file = _accounts_by_file(statement)
        rules = AccountRule.objects.filter(owner=owner, portfolio__deleted=False)
        self._rules = {(r.format, r.account): r for r in rules.select_related("portfolio")}
        self._target = cache(self._find_target)
        self.placed: dict[tuple[str, str], Portfolio] = {}
        """By file and account."""

    def target(self, source: Source, account: str) -> str:
        """The name of the portfolio."""
        return self._target(source.file, account)

    def lead(self, account: str, portfolio: str) -> None:
        """Unless the user has said otherwise."""
        self._said.setdefault(account, portfolio)
        self._target.cache_clear()

    def remember(self) -> None:
        for (file, account), portfolio in self.placed.items():
            key = self._statement.format_of(file), account
            # Our own tables name portfolios, so for them `--portfolio` holds just once.
            is_chosen = account in self._said or (self._is_forced(file) and key[0] != NATIVE)
            is_chosen |= account in self._statement.cash_of
            is_namesake = name_key(account) == name_key(portfolio.name)
            rule = self._rules.get(key)
            if rule and (rule.portfolio_id, rule.is_chosen) == (portfolio.pk, not is_namesake):
                continue
            if key[0] != FORMAT and key != (NATIVE, "") and (is_chosen or is_namesake):
                self._rules[key], _is_new = AccountRule.objects.update_or_create(
                    owner=self._owner,
                    format=key[0],
                    account=account,
                    defaults={"portfolio": portfolio, "is_chosen": not is_namesake},
                )

    def _find_target(self, file: str, account: str) -> str:
        if account in self._said:
            return self._said[account]
        rule = self._rules.get((self._statement.format_of(file), account))
        if (beside := self._statement.cash_of.get(account)) is not None and not rule:
            return cash_beside(self._target(file, beside))
        if beside is None and (self._is_forced(file) or (self._chosen and not account)):
            return self._chosen
        if not account and (history := self._history_beside(file)):
            return self._target(*history)
        if rule and (rule.is_chosen or not self._names.has_portfolio(account)):
            return rule.portfolio.name
        return account or _("Imported")

    def _is_forced(self, file: str) -> bool:
        is_export = self._statement.format_of(file) == FORMAT
        count = sum(len(each.portfolio_ids) for each in self._statement.exports)
        return bool(self._chosen) and (count if is_export else len(self._by_file[file])) <= 1

    def _history_beside(self, file: str) -> tuple[str, str] | None:
        """A list of positions belongs to the one account whose transactions come with it."""
        rows = [row for row in self._statement.transactions if row.portfolio or row.security]
        files = {row.portfolio: row.source.file for row in rows if row.values["kind"] != "split"}
        if len(files) != 1 or any(row.source.file == file for row in self._statement.transactions):
            return None
        account, other = files.popitem()
        return other, account


def _accounts_by_file(statement: Statement) -> dict[str, set[str]]:
    named = {(row.source.file, row.portfolio) for row in statement.transactions}
    named |= {(row.source.file, row.to_portfolio) for row in statement.transactions}
    named |= {(stated.source.file, stated.portfolio) for stated in statement.stated}
    accounts = defaultdict(set)
    for file, name in named:
        if name and name not in statement.cash_of:
            accounts[file].add(name_key(name))
    return accounts
