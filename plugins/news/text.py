"""A feed's text, made safe to show and fit to search."""

import html
import re
import unicodedata

import nh3

from stockmaniac.plugins.news.addresses import web_link

_INLINE = {"a", "b", "code", "em", "i", "strong", "sub", "sup"}
_BLOCKS = {"blockquote", "br", "dd", "div", "dl", "dt", "li", "ol", "p", "pre", "ul"}
_TABLES = {"table", "tbody", "td", "th", "thead", "tr"}

_BREAK = re.compile(rf"</?(?:{'|'.join(_BLOCKS | _TABLES)}|h[1-6])\b", re.IGNORECASE)
_HEADING = re.compile(r"(</?)h[1-6]\b", re.IGNORECASE)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_UNSTORABLE = re.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]")
_ACCENT = re.compile(r"[\u0300-\u036f\xad]")  # and the soft hyphen
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
WORD_CHARACTER = rf"[^\W_{_UNSPACED}]"
WORD = re.compile(rf"{WORD_CHARACTER}+|[{_UNSPACED}]")

_TAG_REMOVER = nh3.Cleaner(tags=set())


def one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_UNSTORABLE.sub("", text).split()))


def with_escaped_ampersands(markup: str) -> str:
    """Parsers would read "P&G" as an entity, and "&region" in an address as "®ion"."""
    return _BARE_AMPERSAND.sub("&amp;", markup)


def plain_text(markup: str) -> str:
    spaced = _BREAK.sub(r" \g<0>", _UNSTORABLE.sub("", markup))
    return one_line(html.unescape(_TAG_REMOVER.clean(spaced)))


def safe_html(markup: str, base_url: str) -> str:
    """Text, lists and http(s) links. Nothing in it can run or load."""
    return nh3.clean(
        _HEADING.sub(r"\1p", _UNSTORABLE.sub("", markup)),
        tags=_INLINE | _BLOCKS | _TABLES,
        attributes={"a": {"href"}},
        attribute_filter=lambda _tag, name, value: _link_or_as_is(name, value, base_url),
        set_tag_attribute_values={"a": {"target": "_blank"}},
    ).strip()


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    # Decomposing would spell the trade mark sign out as part of the name before it.
    decomposed = unicodedata.normalize("NFKD", text.replace("™", " "))
    return unicodedata.normalize("NFC", _ACCENT.sub("", decomposed))


def words_of(text: str) -> str:
    """The words without case, accents or punctuation: what searching and matching compare."""
    return " ".join(WORD.findall(without_accents(text).casefold()))


def _link_or_as_is(attribute: str, value: str, base_url: str) -> str | None:
    return (web_link(value, base_url) or None) if attribute == "href" else value
