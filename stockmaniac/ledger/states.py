"""A row as the change log holds it, and the way back."""

from functools import cache
from typing import Any

from django.apps import apps
from django.db.models import Field, Model

from stockmaniac.ledger.models import Record

State = dict[str, Any]
"""The filled columns, in JSON's types."""


def state_of(row: Model) -> State:
    values = vars(row)
    return {
        name: value if isinstance(value, int | list | dict) else str(value)
        for name in logged_fields(type(row))
        if (value := values[name]) is not None and value != ""
    }


def values_in(model: type[Model], state: State) -> dict[str, Any]:
    """Every logged column, as the model holds it."""
    return {
        name: field.to_python(state[name]) if name in state else _blank(field)
        for name, field in logged_fields(model).items()
    }


def differences(one: State, other: State) -> set[str]:
    return {name for name in one.keys() | other.keys() if one.get(name) != other.get(name)}


@cache
def logged_fields(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    return {
        field.attname: field
        for field in model._meta.concrete_fields
        if field.attname not in {"id", "owner_id", "version", "packed"}
    }


@cache
def record_models() -> dict[str, type[Record]]:
    """By their name in the log. Plugins may have some too."""
    return {m._meta.model_name or "": m for m in apps.get_models() if issubclass(m, Record)}


def _blank(field: "Field[Any, Any]") -> Any:
    """Where neither null nor empty text fits, the column is younger than the state."""
    return None if field.null else "" if field.blank else field.get_default()
