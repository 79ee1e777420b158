"""The money in a row of any table: its currencies, and whether an amount includes the charges."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ONE, ZERO, major_unit, rounded
from stockmaniac.importing.charges import Charges
from stockmaniac.importing.columns import Grid, Layout
from stockmaniac.importing.currency_signs import (
    can_be,
    clearest,
    contradiction,
    currency_named,
    sign_in_heading,
)
from stockmaniac.importing.rows import NothingToBook, Row, RowError

TRADES = frozenset({"buy", "sell"})
_OUTGOING = {"buy", "fee", "tax", "withdrawal"}
_PER_SHARE = {*TRADES, "dividend"}
_CENT, _FITS_WITHIN = Decimal("0.01"), Decimal("0.03")


@dataclass
class Money:
    """Amount, fee and tax are in `currency`."""

    kind: str
    quantity: Decimal
    price: Decimal | None
    amount: Decimal | None
    column: str
    """The role that the amount is from."""
    currency: str
    price_currency: str
    rate: Decimal = ZERO
    """Between the two currencies, either way round."""
    fee: Decimal = ZERO
    tax: Decimal = ZERO

    @property
    def quoted_worth(self) -> Decimal:
        return abs(self.quantity * (self.price or ZERO)) if self.kind in _PER_SHARE else ZERO

    @property
    def is_foreign(self) -> bool:
        return major_unit(self.price_currency)[0] != major_unit(self.currency)[0]

    @property
    def per_quoted(self) -> Decimal:
        """What one unit of the price is in `currency`; zero where no rate tells."""
        scale = Decimal(major_unit(self.currency)[1]) / major_unit(self.price_currency)[1]
        if not self.is_foreign:
            return scale
        if not (self.rate and self.amount and self.quoted_worth):
            return ZERO
        implied = abs(self.amount) / self.quoted_worth
        return min(scale * self.rate, scale / self.rate, key=lambda each: abs(each - implied))

    @property
    def is_refund(self) -> bool:
        """A sale at a loss gives tax back. Signs alone do not tell, but the amount does."""
        if (
            self.kind != "sell"
            or not self.amount
            or min(self.tax, abs(self.tax - self.fee)) <= _CENT
        ):
            return False
        with_refund = self.quoted_worth * self.per_quoted - self.fee + self.tax
        return abs(with_refund - abs(self.amount)) <= _CENT

    @property
    def proves_net(self) -> bool | None:
        """Headings say little about this, and quantity times price says it all."""
        worth, charges = self.quoted_worth * self.per_quoted, self.fee + self.tax
        if not (worth and charges and self.amount):
            return None
        net = worth + charges if self.kind == "buy" else abs(worth - charges)
        as_net, as_gross = (abs(abs(self.amount) - each) for each in (net, worth))
        return as_net < as_gross if min(as_net, as_gross) < abs(charges) / 2 else None


class MoneyReader:
    def __init__(self, grid: Grid, layout: Layout, rows: Sequence[Row]) -> None:
        self._layout, self._charges = layout, Charges(layout, rows)
        amounts = layout.headings_of("total", "amount")
        self.is_signed = bool(layout.headings_of("debit", "credit")) or any(
            map(grid.is_signed, amounts[:1])
        )
        self._debits_are_negative = grid.is_mostly_negative(layout.heading("debit"))
        self._net_votes: dict[str, Counter[bool]] = {}

    def learn(self, rows: Iterable[tuple[Row, str]]) -> None:
        """What the trades prove about a column holds for it. Without any, the dividends speak."""
        trades: dict[str, Counter[bool]] = {}
        others: dict[str, Counter[bool]] = {}
        for row, kind in rows:
            with suppress(RowError, NothingToBook, ArithmeticError):
                money = self.read(row, kind)
                if (is_net := money.proves_net) is not None:
                    votes = trades if kind in TRADES else others
                    votes.setdefault(money.column, Counter())[is_net] += 1
        self._net_votes = others | trades

    def amount(self, row: Row) -> tuple[Decimal | None, str]:
        """With the role that it is from."""
        of = self._layout.heading
        debit, credit = row.optional(of("debit")), row.optional(of("credit"))
        if debit or credit:
            paid = (debit or ZERO) * (-1 if self._debits_are_negative else 1)
            return (credit or ZERO) - paid, "debit" if debit else "credit"
        found = ((row.optional(of(role)), role) for role in ("total", "amount", "paid"))
        return next((each for each in found if each[0] is not None), (None, ""))

    def read(self, row: Row, kind: str) -> Money:
        amount, column = self.amount(row)
        price_column = self._price_column(row, kind)
        charges = {role: self._charges.columns(row, role) for role in ("fee", "tax")}
        signs = [row.sign(name) for names in charges.values() for name in names]
        money = Money(
            kind,
            row.number(self._layout.heading("quantity")),
            row.optional(price_column),
            amount,
            column,
            *self.currencies(row, self._layout.heading(column), price_column, signs),
            rate=abs(row.number(self._layout.heading("rate"))),
        )
        self._add_charges(row, money, charges)
        self._compare_with_price(row, money, price_column)
        if money.is_refund:
            money.tax = -money.tax
        return money

    def currencies(
        self, row: Row, amount: str, price: str, of_charges: Sequence[str] = ()
    ) -> tuple[str, str]:
        """Of these two columns. The row's own currency is for the figures that name none."""
        stated, quoted = (
            currency_named(row[self._layout.heading(role)])
            for role in ("currency", "price_currency")
        )
        of_amount, of_price = row.sign(amount), clearest(row.sign(price), quoted) or quoted
        if quoted and not _agree(of_price, quoted):
            raise RowError(contradiction(row.title(price), of_price, quoted))
        figures = {
            name: sign for name, sign in ((amount, of_amount), (price, of_price)) if row[name]
        }
        is_contradicted = all(sign and not _agree(sign, stated) for sign in figures.values())
        is_explained = sign_in_heading(row.title(amount)) or (quoted and not of_charges)
        if stated and figures and is_contradicted and not is_explained:
            name = amount or price
            raise RowError(contradiction(row.title(name), figures[name], stated))
        of_price = of_price or stated or of_amount or next(filter(None, of_charges), "")
        if not amount:
            of_amount = stated if _agree(stated, of_price) else major_unit(of_price)[0]
        of_amount = of_amount or stated or next(filter(None, of_charges), major_unit(of_price)[0])
        named = (of_amount, of_price, stated, *of_charges)
        return clearest(of_amount, *named), clearest(of_price, *named)

    def cash(self, money: Money) -> Decimal | None:
        """Net and signed, as an event has it."""
        kind, amount, charges = money.kind, money.amount, money.fee + money.tax
        if amount is None:
            is_known = kind == "dividend" and money.quoted_worth
            return money.quoted_worth * money.per_quoted - charges if is_known else None
        if kind in {*TRADES, "deposit", "withdrawal"} or not (self.is_signed or kind == "payment"):
            amount = -abs(amount) if kind in _OUTGOING else abs(amount)
        is_repeated = kind in {"fee", "tax"} and abs(amount) == charges
        return amount if not charges or is_repeated or self._is_net(money) else amount - charges

    def _is_net(self, money: Money) -> bool:
        if (is_net := money.proves_net) is not None:
            return is_net
        votes = self._net_votes.get(money.column)
        if not votes:
            return money.column != "amount"
        if votes[True] == votes[False]:
            raise RowError(
                _(
                    "Some amounts in this column include fee and tax, and some do not. "
                    "Give this row a quantity and a price, or make the amounts alike."
                )
            )
        return votes[True] > votes[False]

    def _price_column(self, row: Row, kind: str) -> str:
        of = self._layout.heading
        if kind == "sell":
            names = self._layout.headings_of("sale_price", "price") or [of("cost")]
        else:
            names = self._layout.headings_of("price", "cost")
        return next((name for name in names if row[name]), names[0] if names else "")

    def _add_charges(self, row: Row, money: Money, charges: dict[str, list[str]]) -> None:
        own, quoted = dict.fromkeys(charges, ZERO), dict.fromkeys(charges, ZERO)
        for role, names in charges.items():
            for name in names:
                sign = row.sign(name) or money.currency
                is_own = can_be(sign, money.currency)
                is_convertible = money.per_quoted or (money.amount and money.quoted_worth)
                if not (is_own or (can_be(sign, money.price_currency) and is_convertible)):
                    raise RowError(contradiction(row.title(name), sign, money.currency))
                (own if is_own else quoted)[role] += abs(row.number(name))
        money.fee, money.tax = own["fee"], own["tax"]
        if any(quoted.values()):
            rate = money.per_quoted or _implied_rate(money, sum(quoted.values(), ZERO))
            money.fee += rounded(quoted["fee"] * rate, 2)
            money.tax += rounded(quoted["tax"] * rate, 2)

    def _compare_with_price(self, row: Row, money: Money, price: str) -> None:
        worth, charges = money.quoted_worth, money.fee + money.tax
        if money.kind not in TRADES or not worth or money.amount is None:
            return
        amount = self._layout.heading(money.column)
        if money.is_foreign:
            gap = abs(abs(money.amount) - worth)
            if min(gap, abs(gap - charges)) > _CENT:
                return
            if row.sign(price):
                raise RowError(contradiction(row.title(price), row.sign(price), money.currency))
            # The row's currency is the security's, but its price was given in the account's.
            money.price_currency = money.currency
        elif row.sign(price) and not (row.sign(amount) or row[self._layout.heading("currency")]):
            worth *= money.per_quoted
            if abs(abs(money.amount) - worth) > abs(charges) + worth * _FITS_WITHIN + 10:
                cause = _(
                    "%s is not quantity times price. If it is in another currency, name that."
                )
                raise RowError(cause % row.title(amount))


def _agree(one: str, other: str) -> bool:
    return can_be(major_unit(one)[0], major_unit(other)[0])


def _implied_rate(money: Money, quoted_charges: Decimal) -> Decimal:
    """What reached or left the account, over the same in the currency of the price."""
    way = ONE if money.kind == "buy" else -ONE
    settled = abs(money.amount or ZERO) - way * (money.fee + money.tax)
    return settled / (money.quoted_worth + way * quoted_charges)
