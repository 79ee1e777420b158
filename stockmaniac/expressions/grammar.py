"""The syntax of expressions: from text to a tree, or to an error that points at its place."""

import re
from functools import cache
from string import ascii_lowercase, ascii_uppercase
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

LONGEST_TEXT = 500
KEYWORDS = ("and", "or", "not")
NAME = re.compile(r"[a-z][a-z0-9_]*")

_GRAMMAR = rf"""
    ?either: both | either OR both -> logic
    ?both: denial | both AND denial -> logic
    ?denial: comparison | NOT denial -> denied
    ?comparison: sum | sum COMPARES sum -> compared
    ?sum: product | sum (PLUS | MINUS) product -> added
    ?product: signed | product (TIMES | OVER) signed -> multiplied
    ?signed: atom | (PLUS | MINUS) signed -> sign
    ?atom: NUMBER PERCENT? -> number
         | NAME -> name
         | SYMBOL -> symbol
         | NAME "(" (either ("," either)*)? ")" -> call
         | "(" either ")" -> bracketed

    OR: "or"
    AND: "and"
    NOT: "not"
    COMPARES: "<=" | ">=" | "==" | "!=" | "<>" | "<" | ">" | "="
    PLUS: "+"
    MINUS: "-"
    TIMES: "*"
    OVER: "/"
    PERCENT: "%"
    NUMBER: /[0-9]+\.?[0-9]*|\.[0-9]+/
    NAME: /{NAME.pattern}/
    SYMBOL: /"[^"]*"|'[^']*'/
    %ignore /\s+/
"""

# What phones and word processors make of the signs. One for one, so that places stay the same.
_PLAIN = str.maketrans(ascii_uppercase + "“”„‘’−–×÷", ascii_lowercase + '"""\'\'--*/')  # noqa: RUF001


class ExpressionError(Exception):
    """What is wrong, and from which character to which."""

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message)
        self.message, self.start, self.end = message, start, end

    def __str__(self) -> str:
        words = {"place": self.start + 1, "message": self.message}
        return _("At character %(place)d: %(message)s") % words


def parse(text: str) -> "Tree[Token]":
    from lark import UnexpectedCharacters, UnexpectedToken

    if len(text) > LONGEST_TEXT:
        message = _("An expression has at most %d characters.") % LONGEST_TEXT
        raise ExpressionError(message, LONGEST_TEXT, len(text))
    try:
        return _parser().parse(text.translate(_PLAIN))
    except UnexpectedCharacters as error:
        raise _stray_character(text, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        raise _stray_word(text, error.token, wants_value="NUMBER" in error.expected) from None


@cache
def _parser() -> "Lark":
    from lark import Lark

    # The contextual lexer would read "price order" as "price or der".
    return Lark(_GRAMMAR, start="either", parser="lalr", lexer="basic", propagate_positions=True)


def _stray_character(text: str, place: int) -> ExpressionError:
    character = text[place]
    if character.translate(_PLAIN) in "\"'":
        message = _("This quotation mark is never closed.")
    elif character in "&|!":
        message = _("Write “and”, “or” and “not” as words.")
    else:
        shown = character if character.isprintable() else ascii(character)
        message = _("“%s” has no meaning in an expression.") % shown
    return ExpressionError(message, place, place + 1)


def _stray_word(text: str, token: "Token", *, wants_value: bool) -> ExpressionError:
    if token.type == "$END":
        message = _("A number or a name is missing.") if wants_value else _("A “)” is missing.")
        return ExpressionError(message, len(text), len(text))
    start, end = token.start_pos or 0, token.end_pos or 0
    if wants_value:
        message = _("A number or a name is missing before “%s”.")
    elif token.type == "COMMA":
        message = _("“%s” does not belong here. Write numbers like 1234.5.")
    elif token.type == "RPAR":
        message = _("This “%s” closes no bracket.")
    elif token.type == "COMPARES":
        message = _("“%s” follows another comparison. Join the two with “and”.")
    elif token.type == "PERCENT":
        message = _("“%s” must follow a number.")
    else:
        message = _("An operator such as * or “and” is missing before “%s”.")
    return ExpressionError(message % text[start:end], start, end)
