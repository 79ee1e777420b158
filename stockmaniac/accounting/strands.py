"""Replay a book in strands, so that after an edit only the edited one is booked again.

No entry depends on another security's lots, unless a spin-off or merger links the two, and none on
the cash that there is. So each group of linked securities is a strand that can be booked by itself,
and the entries without a security are one more.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

from stockmaniac.accounting.entries import Entry
from stockmaniac.accounting.records import Account, Replay, Terms
from stockmaniac.accounting.replay import book_in_order, traded_in_order

_PORTFOLIO, _TO_PORTFOLIO = attrgetter("portfolio"), attrgetter("to_portfolio")


def replay(terms: Terms, entries: Iterable[Entry], earlier: Replay | None = None) -> Replay:
    """Book everything. What `earlier` has booked from the same entries and terms is taken over."""
    book = Replay(terms, traded_in_order(terms, entries))
    for securities, strand in _strands(book.entries):
        own_terms = _narrowed(terms, securities, strand)
        part = earlier.strands.get(securities) if earlier else None
        if part is None or part.entries != strand or part.terms != own_terms:
            part = book_in_order(own_terms, strand)
        book.strands[securities] = part
    _join(book)
    for key, movements in sorted(book.movements.items()):
        known = earlier.accounts.get(key) if earlier else None
        book.accounts[key] = known if known and known.movements == movements else Account(movements)
    return book


def _strands(entries: Sequence[Entry]) -> Iterable[tuple[frozenset[int], list[Entry]]]:
    linked = {pk: frozenset([pk] if pk else []) for pk in {entry.security for entry in entries}}
    for entry in entries:
        if entry.to_security:
            both = linked[entry.security] | linked.get(entry.to_security, {entry.to_security})
            linked.update(dict.fromkeys(both, both))
    strands = defaultdict(list)
    for entry in entries:
        strands[linked[entry.security]].append(entry)
    return strands.items()


def _narrowed(terms: Terms, securities: frozenset[int], strand: Sequence[Entry]) -> Terms:
    """Only what the strand depends on, so that other changes leave it as it is."""
    portfolios = {*map(_PORTFOLIO, strand), *map(_TO_PORTFOLIO, strand)}
    return replace(
        terms,
        portfolios={pk: each for pk, each in terms.portfolios.items() if pk in portfolios},
        securities={pk: terms.securities[pk] for pk in securities},
        splits={pk: terms.splits[pk] for pk in securities if pk in terms.splits},
    )


def _join(book: Replay) -> None:
    for part in book.strands.values():
        book.positions |= part.positions
        book.postings += part.postings
        book.rate_gaps += part.rate_gaps
        book.doubts += part.doubts
        book.unmet_choices += part.unmet_choices
        book.idle_conversions += part.idle_conversions
        book.successions += part.successions
        for account, movements in part.movements.items():
            book.movements[account] += movements
    rank = {entry.id: place for place, entry in enumerate(book.entries)}
    for postings in (book.postings, book.successions):
        postings.sort(key=lambda posting: rank[posting.entry.id])
