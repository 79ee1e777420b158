"""Portfolio Performance's XML as the graph of objects that it stands for."""

import re
from datetime import date
from decimal import Decimal
from functools import cache
from xml.etree.ElementTree import Element

from django.utils.translation import gettext as _

from stockmaniac.importing.files import File
from stockmaniac.importing.markup import line_of, parse_xml
from stockmaniac.importing.problems import Source, UnreadableFileError
from stockmaniac.importing.rows import RowError
from stockmaniac.notation.numbers import plain

# Figures are whole numbers, scaled by a power of ten that grew with the file's version.
_SHARE_PLACES = {49: 8, 26: 6, 0: 5}
_PRICE_PLACES = {49: 8, 30: 4, 0: 2}
_STEP = re.compile(r"([^\[\]]+)(?:\[([1-9]\d{0,8})\])?")


class Graph:
    """An object is written out where it is first met, and later referred to by path or id."""

    def __init__(self, file: File) -> None:
        self.file, self.root = file, parse_xml(file)
        self._parents = {
            child: node for node in self.root.iter() if node.tag != "prices" for child in node
        }
        self._by_id = {node.get("id"): node for node in self._parents if node.get("id")}
        self._children = cache(lambda node, tag: [child for child in node if child.tag == tag])
        version = self.text(self.root, "version")
        if not re.fullmatch(r"[0-9]{1,4}", version):
            raise UnreadableFileError(file.name, _("The %s is missing.") % "version")
        self.share_places, self.price_places = (
            next(places for since, places in scale.items() if int(version) >= since)
            for scale in (_SHARE_PLACES, _PRICE_PLACES)
        )

    def child(self, node: Element | None, tag: str) -> Element | None:
        found = None if node is None else node.find(tag)
        return None if found is None else self._resolved(found)

    def members(self, node: Element | None, tag: str) -> list[Element]:
        """The objects in the list of that name."""
        collection = self.child(node, tag)
        return [] if collection is None else list(map(self._resolved, collection))

    def text(self, node: Element | None, tag: str) -> str:
        found = self.child(node, tag)
        return "" if found is None else (found.text or "").strip()

    def source(self, node: Element) -> Source:
        return Source(self.file.name, line_of(node))

    def _resolved(self, node: Element) -> Element:
        reference = node.get("reference")
        if reference is None:
            return node
        target = (
            self._by_id.get(reference) if reference.isdigit() else self._follow(node, reference)
        )
        if target is None:
            cause = _("It refers to “%s”, which is not in the file.") % reference[-60:]
            raise UnreadableFileError(self.file.name, cause, line_of(node))
        return target

    def _follow(self, node: Element, path: str) -> Element | None:
        here: Element | None = node
        if path.startswith("/client/"):
            here, path = self.root, path.removeprefix("/client/")
        for step in path.split("/"):
            if here is None or not (named := _STEP.fullmatch(step)):
                return None
            if step == "..":
                here = self._parents.get(here)
            else:
                alike, place = self._children(here, named[1]), int(named[2] or 1)
                here = alike[place - 1] if place <= len(alike) else None
        return here


def scaled(text: str | None, places: int = 2) -> Decimal:
    if not re.fullmatch(r"-?[0-9]{0,19}", text or "") or text == "-":
        raise RowError(_("“%s” is not a whole number.") % (text or "")[:60])
    return Decimal(plain(Decimal(text or 0).scaleb(-places)))


def day_of(text: str | None) -> date:
    try:
        return date.fromisoformat((text or "")[:10])
    except ValueError:
        raise RowError(_("“%s” is not a date.") % (text or "")[:60]) from None
