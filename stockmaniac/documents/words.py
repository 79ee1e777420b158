"""Text as it is searched: each word once, without case or accents, alike on every database."""

import re
import unicodedata

_ACCENTS_AND_CONTROLS = re.compile("[\0-\x08\xad\u0300-\u036f\ud800-\udfff]")


def words(*texts: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", " ".join(texts)).casefold()
    return list(dict.fromkeys(_ACCENTS_AND_CONTROLS.sub("", plain).split()))


def searchable(*texts: str) -> str:
    return " ".join(words(*texts))
