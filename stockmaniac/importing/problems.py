"""What can be wrong with a file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

_MOST_SHOWN = 50


class Source(NamedTuple):
    """Where a row came from."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        if self.line is None:
            return self.file
        return _("%(file)s, line %(line)d") % {"file": self.file, "line": self.line}


Guard = Callable[[Source], AbstractContextManager[None]]
"""Makes a ValidationError a problem of that source."""


class Problem(NamedTuple):
    """A row that cannot be booked, and why."""

    source: Source
    cause: str

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


@dataclass
class Remarks:
    """What the user is told about rows that are no problem, the weightiest first."""

    doubts: list[str] = field(default_factory=list)
    """What may leave a figure wrong."""
    facts: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    """The lines that rightly book nothing."""

    def __iter__(self) -> Iterator[str]:
        return iter([*self.doubts, *self.facts, *self.passed_over])

    def extend(self, other: "Remarks") -> None:
        self.doubts += other.doubts
        self.facts += other.facts
        self.passed_over += other.passed_over


class UnreadableFileError(ValidationError):
    """A whole file cannot be used, so skipping rows would not help."""

    def __init__(self, file: str, cause: str, line: int | None = None) -> None:
        super().__init__(str(Problem(Source(file, line), cause)))


class AmbiguousError(UnreadableFileError):
    """The file leaves a convention open: `about` is the field of `Conventions` that settles it."""

    def __init__(self, source: Source, cause: str, about: str, example: str) -> None:
        super().__init__(source.file, cause, source.line)
        self.source, self.about, self.example = source, about, example


class RowsRefusedError(ValidationError):
    """Some rows cannot be booked, so none was."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(listed(problems))
        self.problems = problems


def listed(problems: Sequence[Problem]) -> list[str]:
    """The first problems in file order, and how many more there are."""
    lines = [str(problem) for problem in sorted(problems, key=_place)[:_MOST_SHOWN]]
    if len(problems) > _MOST_SHOWN:
        lines.append(_("… and %d more.") % (len(problems) - _MOST_SHOWN))
    return lines


def _place(problem: Problem) -> tuple[str, int]:
    return problem.source.file, problem.source.line or 0
