"""Finds the source's translatable strings. Django's own command would need GNU gettext."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.utils.translation import templatize

_FOLDERS = ("stockmaniac", "plugins", "templates")
_KEYWORDS = DEFAULT_KEYWORDS | {
    f"{name}_lazy": DEFAULT_KEYWORDS[name]
    for name in ("gettext", "ngettext", "pgettext", "npgettext")
}
_KEYWORDS["gettext_noop"] = DEFAULT_KEYWORDS["gettext"]


def source_strings(checkout: Path) -> Catalog:
    """Each string once, with the files that have it."""
    strings = Catalog(project="StockManiac", fuzzy=False)
    for path in _sources(checkout):
        code = path.read_text("utf-8")
        if path.suffix == ".html":
            # Its lines keep their indentation, which is no Python.
            code = "\n".join(line.strip() for line in templatize(code).splitlines())
        for _line, text, _comments, context in extract("python", BytesIO(code.encode()), _KEYWORDS):
            strings.add(
                text, locations=[(path.relative_to(checkout).as_posix(), 0)], context=context
            )
    return strings


def untranslated(catalog: Catalog) -> list[Message]:
    """The messages that lack their text, or one of its plural forms."""
    return [each for each in catalog if each.id and (not each.string or "" in _forms(each))]


def _forms(message: Message) -> Sequence[str | None]:
    return message.string if isinstance(message.string, list | tuple) else [message.string]


def _sources(checkout: Path) -> Iterator[Path]:
    for folder in _FOLDERS:
        for path in sorted((checkout / folder).rglob("*")):
            if path.suffix in {".py", ".html"} and "migrations" not in path.parts:
                yield path
