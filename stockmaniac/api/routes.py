"""How a plugin adds routes. Their modules are imported only when the API is first called."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, TypeVar

from django.urls import URLPattern

from stockmaniac.api.callers import Permission
from stockmaniac.registry.hooks import Hook

View = TypeVar("View", bound=Callable[..., Any])


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    view: Callable[..., Any]
    """It declares its parameters as django-ninja does. Its docstring goes into the schema."""
    needs: Sequence[Permission]
    gives: Any
    """The shape of the answer; or, where the view makes its own response, the media type."""
    status: int
    takes: Any
    """The shape of a body that the view reads by itself, for the schema."""


@dataclass
class Routes:
    """The routes of one subject."""

    title: str
    added: list[Route] = field(default_factory=list)

    def add(
        self,
        request_line: str,
        *needs: Permission,
        gives: Any,
        status: int = 200,
        takes: Any = None,
    ) -> Callable[[View], View]:
        """A decorator: `@routes.add("GET /goals", Permission.HOLDINGS, gives=Page[Goal])`."""
        method, path = request_line.split()
        if not needs:
            raise TypeError(f"{request_line} must name the permission that it needs")

        def register(view: View) -> View:
            self.added.append(Route(method, path, view, needs, gives, status, takes))
            return view

        return register


@dataclass(frozen=True)
class RoutesIn:
    """Names a module whose `routes` is a `Routes`."""

    module: str

    def load(self) -> Routes:
        routes: Routes = import_module(self.module).routes
        return routes


class _ApiRoutes(Hook[RoutesIn]):
    def loaded(self) -> Iterator[tuple[str, Routes]]:
        """Each subject's routes, with the ACL entry that they need."""
        return ((plugin or "api", item.load()) for plugin, item in self._items)


API_ROUTES = _ApiRoutes()

ROOT_PATHS = Hook[URLPattern]()
"""For a protocol whose clients expect a fixed address outside the plugin's own."""
