"""The five types of setting. Each knows its default, its valid values and its form field."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeGuard, TypeVar

from django import forms
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from stockmaniac.notation.fields import LongSelect

T = TypeVar("T")
Choices = Sequence[tuple[str, StrOrPromise]]

LONGEST_TEXT = 2000


@dataclass(frozen=True)
class Setting(ABC, Generic[T]):
    """The key is `OWNER.NAME`, where the owner is a plugin, or `account`."""

    key: str
    label: StrOrPromise
    default: T
    help: StrOrPromise = ""

    @abstractmethod
    def accepts(self, value: object) -> TypeGuard[T]:
        """Whether the value is one that this setting can have."""

    @abstractmethod
    def _field(self, **common: Any) -> forms.Field: ...

    def in_words(self, value: T) -> str:
        return str(value)

    def form_field(self) -> forms.Field:
        """A field whose cleaned value this setting accepts."""
        return self._field(label=self.label, help_text=self.help)


@dataclass(frozen=True)
class Text(Setting[str]):
    def accepts(self, value: object) -> TypeGuard[str]:
        return isinstance(value, str)

    def _field(self, **common: Any) -> forms.Field:
        return forms.CharField(required=False, max_length=LONGEST_TEXT, **common)


@dataclass(frozen=True)
class Flag(Setting[bool]):
    def accepts(self, value: object) -> TypeGuard[bool]:
        return isinstance(value, bool)

    def in_words(self, value: bool) -> str:  # noqa: FBT001 - it is the value, not an option
        return _("on") if value else _("off")

    def _field(self, **common: Any) -> forms.Field:
        return forms.BooleanField(required=False, **common)


@dataclass(frozen=True)
class Count(Setting[int]):
    """An unsigned integer."""

    least: int = 0
    most: int = 2**31 - 1

    def accepts(self, value: object) -> TypeGuard[int]:
        return type(value) is int and max(self.least, 0) <= value <= self.most

    def _field(self, **common: Any) -> forms.Field:
        return forms.IntegerField(min_value=max(self.least, 0), max_value=self.most, **common)


@dataclass(frozen=True, kw_only=True)
class Select(Setting[str]):
    """One of some values, each with a label. A function may give them."""

    choices: Choices | Callable[[], Choices]

    def accepts(self, value: object) -> TypeGuard[str]:
        return any(value == choice for choice, _label in self._choices())

    def in_words(self, value: str) -> str:
        return str(dict(self._choices())[value])

    def _choices(self) -> Choices:
        return self.choices() if callable(self.choices) else self.choices

    def _field(self, **common: Any) -> forms.Field:
        return forms.ChoiceField(choices=self.choices, widget=LongSelect, **common)


@dataclass(frozen=True, kw_only=True)
class Following(Select):
    """Until a value is chosen, it is the one that is usual with another setting's."""

    leader: Select
    usual: Mapping[str, str] = field(hash=False)


@dataclass(frozen=True)
class Lines(Setting[Sequence[str]]):
    """A list of texts."""

    def accepts(self, value: object) -> TypeGuard[Sequence[str]]:
        return isinstance(value, list | tuple) and all(isinstance(line, str) for line in value)

    def in_words(self, value: Sequence[str]) -> str:
        return ", ".join(value)

    def _field(self, **common: Any) -> forms.Field:
        return _LinesField(required=False, max_length=LONGEST_TEXT, **common)


class _LinesField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]
