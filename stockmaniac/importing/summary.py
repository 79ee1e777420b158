"""An import's outcome as the command prints it."""

from collections.abc import Iterator
from shlex import quote

from stockmaniac.importing.columns import Grid, Layout
from stockmaniac.importing.outcome import Outcome, ProposedSplit, SpinOff, Status, having_status
from stockmaniac.importing.problems import Problem, listed
from stockmaniac.importing.statement import Statement
from stockmaniac.ledger.attention import Topic
from stockmaniac.notation import display
from stockmaniac.notation.numbers import ratio_text


def described(grid: Grid, layout: Layout) -> str:
    options = [f"--column {quote(f'{role}={grid.spelling(name)}')}" for role, name in layout.pairs]
    options += [f"--type {quote(f'{word}={kind}')}" for word, kind in layout.types.items() if kind]
    return f"its format is not known, so it is read with {' '.join(options)}"


def _proposals(outcome: Outcome) -> Iterator[str]:
    held_back = having_status(outcome.lines, Status.DUPLICATE)
    if held_back:
        yield f"Held back as probable duplicates: {len(held_back)}. --keep-duplicates books them."
        yield from listed([Problem(line.row.source, f"like {line.twin}") for line in held_back])
    for _key, leaving, arriving, is_joined in outcome.transfers:
        what = (
            f"{display.quantity(leaving.quantity)} {leaving.security} on {display.day(leaving.day)}"
        )
        way = f"from {leaving.portfolio} to {arriving.portfolio}"
        title = "Transfer" if is_joined else "With --join-transfers, one transfer"
        yield f"{title}: {what}, {way}."
    for _key, opening, is_booked, _is_certain in outcome.openings:
        what = f"{display.money(opening.amount)} {opening.currency}"
        if opening.security:
            what = f"{display.quantity(opening.quantity)} {opening.security.symbol}"
        title = "Opening balance" if is_booked else "With --opening-balances"
        yield f"{title}: {what} in {opening.portfolio} on {display.day(opening.day)}."


def summary(outcome: Outcome, statement: Statement) -> Iterator[str]:
    mapped = {grid.file for grid, _layout in statement.layouts}
    for file, name in outcome.formats.items():
        if file not in mapped:
            yield f"{file}: read as {name}."
    yield f"Transactions: {outcome.added} added, {outcome.already_there} already there."
    if outcome.deleted_earlier:
        yield f"Imported before and deleted since, so left out: {outcome.deleted_earlier}."
    yield f"Securities: {len(outcome.securities)} added."
    yield f"Prices: {outcome.prices} added or changed. Rates: {outcome.rates}."
    for portfolio in outcome.portfolios:
        cash = "tracks cash" if portfolio.tracks_cash else "does not track cash"
        yield f"New portfolio {portfolio.name}: it {cash}. Its settings can change that."
    yield from (f"Skipped {problem}" for problem in outcome.skipped)
    for account, portfolio in outcome.accounts.items():
        if account != portfolio.name:
            yield f"{account or 'Rows without an account'}: into {portfolio.name}."
    yield from _proposals(outcome)
    yield from map(_split, outcome.splits)
    yield from map(_spin_off, outcome.spin_offs)
    yield from [*outcome.remarks, *outcome.unstored]
    yield from (f"Differs: {difference}" for difference in outcome.differences)
    if outcome.claims and not outcome.differences:
        yield "The positions and balances that the files state agree with the book."
    yield from _concerns(outcome)


def _concerns(outcome: Outcome) -> Iterator[str]:
    for concern in outcome.concerns:
        remedy = ""
        if concern.topic is Topic.SHORT:
            missing = display.quantity(concern.amount)
            remedy = f" If history is missing, add an opening balance of {missing}."
        elif concern.topic is Topic.OVERDRAFT:
            remedy = f" Opening cash of {display.money(concern.amount)} would cover it."
        yield f"Needs attention: {concern.text}{remedy}"


def _split(split: ProposedSplit) -> str:
    shares = f"{display.quantity(split.before)} became {display.quantity(split.after)}"
    what = f"{ratio_text(split.ratio)} of {split.security.symbol} on {display.day(split.day)}"
    if split.is_booked:
        return f"Split: {what}, since {shares}."
    return (
        f"With --accept-splits, a split: {what}, since {shares}. That holds only if no purchase is "
        "missing, so the difference is booked as a delivery without cost."
    )


def _spin_off(spin_off: SpinOff) -> str:
    new, old = spin_off.security.symbol, spin_off.parent.symbol if spin_off.parent else "OLD"
    what = f"Spin-off: {display.quantity(spin_off.quantity)} {new} on {display.day(spin_off.day)}"
    if spin_off.cost_share is not None:
        return f"{what}, with {display.percent(spin_off.cost_share)} of the cost of {old}."
    return (
        f"{what}, at no cost. To move some, import with --spin-off {quote(f'{new}={old}:PERCENT')}."
    )
