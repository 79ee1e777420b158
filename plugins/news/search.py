"""Full-text search over the items' words, through the database's own index.

The words are folded in Python (see `words_of`), so that SQLite and PostgreSQL find the same.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection
from django.db.models.expressions import RawSQL

from stockmaniac.plugins.news.text import words_of

MOST_PHRASES = 12
SHORTEST_PREFIX = 3


class Phrase(NamedTuple):
    """Words in a row."""

    words: str
    is_prefix: bool = False
    """Whether the last word may go on."""


def typed_phrases(text: str) -> list[Phrase]:
    """A word also finds its longer forms; what stands in quotation marks only itself."""
    typed = re.findall(r'["“„]([^"“”]*)["“”]|(\S+)', text)
    phrases = [
        Phrase(words, bool(word) and len(words.rpartition(" ")[2]) >= SHORTEST_PREFIX)
        for quoted, word in typed
        if (words := words_of(quoted or word))
    ]
    return list(dict.fromkeys(phrases))[:MOST_PHRASES]


def items_with(phrases: Sequence[Phrase]) -> RawSQL:
    """A subquery for the ids of the items that have all of these."""
    if connection.vendor == "postgresql":
        sql = "SELECT id FROM news_item WHERE search @@ to_tsquery('simple', %s)"
        query = " & ".join(
            words.replace(" ", " <-> ") + ":*" * is_prefix for words, is_prefix in phrases
        )
    else:
        sql = "SELECT rowid FROM news_search WHERE news_search MATCH %s"
        query = " ".join(f'"{words}"' + "*" * is_prefix for words, is_prefix in phrases)
    return RawSQL(sql, [query])  # noqa: S611 - the query is a parameter, of letters and digits only
