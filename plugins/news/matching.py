"""Whether a text is about a security: by its symbol, ISIN, name or the user's keywords.

A false match costs more than a missed one, since a keyword mends the latter. So a symbol or a name
that is also an ordinary word counts only where the text shows that the company is meant.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from stockmaniac.plugins.news.models import Item
from stockmaniac.plugins.news.ordinary_words import LEGAL_FORMS, NAME_WORDS, SYMBOL_WORDS, TRADES
from stockmaniac.plugins.news.text import (
    WORD,
    WORD_CHARACTER,
    plain_text,
    without_accents,
    words_of,
)

_START, _END, _GAP = f"(?<!{WORD_CHARACTER})", f"(?!{WORD_CHARACTER})", r"[^\w\n]{0,3}"
_EXCHANGE = re.compile(
    r"(?i)(?:\$|\b(?:NYSE|Nasdaq|AMEX|OTC|BATS|TSX|TSE|LSE|LON|ASX|ETR|XETRA|FRA|EPA|AMS|SWX|SIX"
    r"|Euronext|TYO|HKG|HKEX|SEHK|NSE|BSE|Ticker|Symbol)[a-z ]{0,9}: ?)$"
)
_COMPANY_FOLLOWS = re.compile(
    r"['’]s\b| (?i:shares|stock)\b|-Aktie|,? (?i:inc|corp|corporation|plc|ag|ltd|group)\b| \([A-Z]"
)


class Terms(NamedTuple):
    """All that a security is recognised by."""

    symbols: Sequence[str]
    isin: str
    name: str
    keywords: Sequence[str]


class Clue(NamedTuple):
    words: str
    """What an item's words must contain before its text is looked at."""
    confirm: Callable[[str], bool] | None = None
    spellings: Sequence[str] = ()
    """For very common words: the text must also contain one of these."""


class Matcher:
    """Finds the securities in an item, in a time that hardly depends on how many there are."""

    def __init__(self, securities: Mapping[int, Terms]) -> None:
        self._by_first_word: dict[str, list[tuple[int, Clue]]] = defaultdict(list)
        for security, terms in securities.items():
            for clue in clues(terms):
                self._by_first_word[clue.words.partition(" ")[0]].append((security, clue))

    def securities_in(self, item: Item) -> set[int]:
        padded = f" {item.words} "
        likely = [
            (security, clue)
            for word in self._by_first_word.keys() & item.words.split()
            for security, clue in self._by_first_word[word]
            if f" {clue.words} " in padded
        ]
        text = without_accents(f"{item.title}\n{plain_text(item.summary)}") if likely else ""
        return {security for security, clue in likely if not clue.confirm or clue.confirm(text)}


def clues(terms: Terms) -> list[Clue]:
    found = [Clue(words_of(terms.isin)), *map(_keyword, terms.keywords)]
    for symbol in terms.symbols:
        found += _symbol(symbol.upper())
    # A security that came without a name has its symbol for one.
    if terms.name.upper() not in map(str.upper, terms.symbols):
        found += _names(short_name(terms.name), terms.symbols)
    return [clue for clue in found if clue.words]


def short_name(name: str) -> str:
    """As the press calls a company: "The Coca-Cola Company (ADR)" is Coca-Cola."""
    name = re.sub(r"(?i)^the |\(.*?\)|\b(?:class|cl\.?) [a-c]\b.*|\.com\b", "", name)
    parts = name.replace(",", " ").split()
    while len(parts) > 1 and re.sub(r"\W", "", parts[-1]).casefold() in LEGAL_FORMS:
        parts.pop()
    return " ".join(parts)


def _keyword(keyword: str) -> Clue:
    """One in capitals is an abbreviation, and matches only in capitals."""
    if not keyword.isupper():
        return Clue(words_of(keyword))
    return Clue(words_of(keyword), partial(_occurs, _phrase(keyword, re.escape), lambda _: True))


def _names(name: str, symbols: Sequence[str]) -> Iterator[Clue]:
    """Also "Toyota" for Toyota Motor, and "Realty (O)" for Realty Income."""
    yield _name(name)
    first, _space, rest = name.partition(" ")
    if rest.casefold() in TRADES and len(first) > 3 and first.casefold() not in NAME_WORDS:
        yield _name(first)
    for symbol in symbols:
        yield Clue(words_of(f"{first} {symbol}"), partial(_contains, f"{first} ({symbol})"))


def _name(name: str) -> Clue:
    def keeping_capital(word: str) -> str:
        start = 1 if word[0].isupper() and word.casefold() not in {"of", "and", "de", "the"} else 0
        return f"{re.escape(word[:start])}(?i:{re.escape(word[start:])})"

    words = words_of(name)
    if len(name) <= 3 and name.isupper():
        pattern = _phrase(name, re.escape)
    else:
        pattern = _phrase(name, keeping_capital)
    is_ordinary = words in NAME_WORDS or (len(words) <= 3 and words.upper() in SYMBOL_WORDS)
    test = _is_company if is_ordinary or len(words) == 1 else lambda _: True
    return Clue(words, partial(_occurs, pattern, test))


def _symbol(symbol: str) -> Iterator[Clue]:
    ticker = re.sub(r"\.[A-Z]{1,3}$", "", symbol)
    if ticker != symbol:
        yield Clue(words_of(symbol), partial(_occurs, _exactly(symbol), lambda _: True))
    if len(ticker) > 2 and ticker not in SYMBOL_WORDS and not ticker.isdigit():
        yield Clue(words_of(ticker), partial(_occurs, _exactly(ticker), _is_ticker))
    else:
        spellings = [f"{mark}{ticker}" for mark in ("$", ":", ": ", "(")]
        yield Clue(words_of(ticker), partial(_occurs, _exactly(ticker), _is_marked), spellings)


def _exactly(symbol: str) -> str:
    return rf"{_START}{re.escape(symbol)}{_END}(?!&\w)"


def _phrase(text: str, spelling: Callable[[str], str]) -> str:
    return _START + _GAP.join(map(spelling, WORD.findall(without_accents(text)))) + _END


def _contains(part: str, text: str) -> bool:
    return without_accents(part).casefold() in text.casefold()


def _occurs(pattern: str, test: Callable[[re.Match[str]], bool], text: str) -> bool:
    return any(map(test, re.finditer(pattern, text)))


def _around(found: re.Match[str]) -> tuple[str, str]:
    """What stands just before and after it, in the same line."""
    before = found.string[max(found.start() - 80, 0) : found.start()]
    after = found.string[found.end() : found.end() + 80]
    return before.rpartition("\n")[2], after.partition("\n")[0]


def _is_ticker(found: re.Match[str]) -> bool:
    """In a line of nothing but capitals, they say nothing."""
    before, after = _around(found)
    is_shouted = (before + after).isupper() and len(WORD.findall(f"{before} {after}")) > 2
    return not is_shouted or _is_marked(found)


def _is_marked(found: re.Match[str]) -> bool:
    """As in `$IT`, `NYSE: IT` or `Gartner (IT)`, but not `information technology (IT)`."""
    before, after = _around(found)
    ticker = found[0]
    if ticker.isdigit() and before.endswith("$"):
        return False
    if _EXCHANGE.search(before):
        return not re.match(r"\.\w", after)
    if not (before.endswith("(") and after.startswith(")")) or ticker.isdigit():
        return False
    preceding = WORD.findall(before)
    if not preceding or _initials(preceding[-len(ticker) :]) == ticker:
        return False
    return preceding[-1][0].isupper() and (len(ticker) > 1 or len(preceding) > 1)


def _initials(words: Iterable[str]) -> str:
    return "".join(word[0] for word in words).upper()


def _is_company(found: re.Match[str]) -> bool:
    """A capital tells a name from a word only in the middle of a sentence in lower case."""
    before, after = _around(found)
    if _COMPANY_FOLLOWS.match(after) and not before.casefold().endswith("price "):
        return True
    neighbours = WORD.findall(before)[-1:] + WORD.findall(after)[:1]
    is_inside = bool(re.search(r"\w,? $", before))
    is_headline_case = not re.search(r"\b[a-z]{5,}", before + after)
    return is_inside and not is_headline_case and all(word.islower() for word in neighbours)
