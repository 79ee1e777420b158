"""Typed hooks: how a plugin adds to the rest without the rest knowing it."""

from collections.abc import Container, Iterator
from typing import Generic, TypeVar

from stockmaniac.registry.catalog import catalog

T = TypeVar("T")


class Hook(Generic[T]):
    """A list that plugins add to from their `hooks.py`. It is declared beside its type."""

    def __init__(self) -> None:
        self._items: list[tuple[str | None, T]] = []

    def add(self, item: T, *, plugin: str | None) -> T:
        """Add an item under a plugin's ACL entry. Only the core passes None."""
        if plugin is not None and plugin not in catalog.plugins:
            raise LookupError(f"it adds to a hook as {plugin!r}, and no plugin has that name")
        self._items.append((plugin, item))
        return item

    def permitted(self, plugins: Container[str]) -> list[T]:
        """The items for someone who may use those plugins."""
        return [item for plugin, item in self._items if plugin is None or plugin in plugins]

    def __iter__(self) -> Iterator[T]:
        """All items, for work that is done for no user in particular."""
        return (item for _plugin, item in self._items)
