"""XML, with the line on which each element starts."""

import re
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser
from django.utils.translation import gettext as _

from stockmaniac.importing.files import File
from stockmaniac.importing.problems import UnreadableFileError

# Portfolio Performance nests each account inside the first transaction that mentions it.
DEEPEST_XML = 20_000
LARGEST_XML = 200_000_000


class Node(Element):
    line = 0


def line_of(node: Element) -> int:
    return node.line if isinstance(node, Node) else 0


def root_tag(file: File) -> str:
    """The first element's name, if the file begins like XML."""
    head = file.text[:5000].lstrip()
    found = re.search(r"<([A-Za-z][\w.:-]*)", head) if head.startswith("<") else None
    return found[1] if found else ""


def parse_xml(file: File) -> Element:
    if len(file.content) > LARGEST_XML:
        cause = _("It is over the limit of %d MB, unpacked.") % (LARGEST_XML // 10**6)
        raise UnreadableFileError(file.name, cause)
    builder = _Builder(file.name)
    parser = DefusedXMLParser(target=builder)
    builder.expat = parser.parser
    try:
        parser.feed(file.text.lstrip())
        return parser.close()
    except (ParseError, DefusedXmlException) as error:
        raise UnreadableFileError(file.name, _("This XML cannot be read: %s.") % error) from None


class _Builder:
    def __init__(self, name: str) -> None:
        self._name, self._depth = name, 0
        self._tree = TreeBuilder(element_factory=Node)
        self.data, self.close = self._tree.data, self._tree.close
        self.expat: Any = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        node: Any = self._tree.start(tag, attributes)
        node.line = self.expat.CurrentLineNumber
        self._depth += 1
        if self._depth > DEEPEST_XML:
            cause = _("It is nested more than %d deep.") % DEEPEST_XML
            raise UnreadableFileError(self._name, cause, node.line)

    def end(self, tag: str) -> None:
        self._depth -= 1
        self._tree.end(tag)
