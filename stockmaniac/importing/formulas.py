"""Users' text in a table that a spreadsheet may open: it is never run, and it comes back as it was.

An apostrophe goes before whatever could start a formula, and before leading space, which readers
strip. Text that looks escaped already gets one more.
"""

import re

_RISKY = re.compile(r"'*[\s=+\-@＝＋－＠]")  # noqa: RUF001 - some spreadsheets take the wide ones


def escaped(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unescaped(text: str) -> str:
    return text[1:] if text[:1] == "'" and _RISKY.match(text) else text
