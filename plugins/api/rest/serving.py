"""Every plugin's routes as one django-ninja API, with their guards and their schema."""

import json
import logging
from collections.abc import Callable, Iterator
from functools import cache
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import Resolver404, URLResolver, reverse
from django.urls.resolvers import RoutePattern
from django.utils.translation import gettext as _
from ninja import NinjaAPI
from ninja import errors as ninja_errors
from ninja.renderers import JSONRenderer
from ninja.responses import NinjaJSONEncoder

from stockmaniac import __version__
from stockmaniac.api.callers import ApiRequest, Caller, Permission
from stockmaniac.api.errors import CODES, REFUSALS, ApiError, causes_by_field, explained, failure
from stockmaniac.api.routes import API_ROUTES, Route
from stockmaniac.api.shapes import Shape

logger = logging.getLogger(__name__)


class Cause(Shape):
    code: str
    """One word for each status, such as forbidden or invalid."""
    message: str
    """For people, in the user's language."""
    fields: dict[str, str]
    """What is wrong with each field or parameter."""


class Error(Shape):
    error: Cause


class _Encoder(NinjaJSONEncoder):
    def default(self, o: Any) -> Any:
        return list(o) if isinstance(o, Iterator) else super().default(o)  # the items of a Page


class _Renderer(JSONRenderer):
    encoder_class = _Encoder


def answer(request: ApiRequest, path: str) -> HttpResponseBase:
    try:
        match = _resolver().resolve(path.removesuffix("/"))
    except Resolver404:
        text = _("There is no such route. %s lists them.") % reverse("api:docs")
        raise ApiError(404, text) from None
    response: HttpResponseBase = match.func(request, **match.kwargs)
    if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
        allowed = response["Allow"]
        raise ApiError(405, _("This route takes %s.") % allowed, headers={"Allow": allowed})
    return response


@cache
def openapi() -> dict[str, Any]:
    schema = dict(_api().get_openapi_schema(path_prefix=reverse("api:rest", args=[""])))
    flow = {
        "authorizationUrl": reverse("api:oauth_authorize"),
        "tokenUrl": reverse("api:oauth_token"),
        "refreshUrl": reverse("api:oauth_token"),
        "scopes": {each.value: str(each.label) for each in Permission},
    }
    schema["components"]["securitySchemes"] = {
        "token": {"type": "http", "scheme": "bearer"},
        "oauth": {"type": "oauth2", "flows": {"authorizationCode": flow}},
    }
    shapes = schema["components"]["schemas"]
    # Told of these, django-ninja would build a model for each status of each route.
    error = _content(Error, shapes)
    errors = {code: {"description": HTTPStatus(code).phrase, "content": error} for code in CODES}
    for plugin, routes in API_ROUTES.loaded():
        for route in routes.added:
            operation = _operation(schema, route)
            operation["responses"] |= errors
            operation["security"] = [{"token": []}, {"oauth": [n.value for n in route.needs]}]
            operation["x-plugin"] = plugin
            if isinstance(route.gives, str):
                operation["responses"][route.status]["content"] = {route.gives: {}}
            if route.takes:
                operation["requestBody"] = {
                    "required": True,
                    "content": _content(route.takes, shapes),
                }
    # django-ninja also lists each group of query parameters, though nothing refers to it.
    text = json.dumps(schema)
    schema["components"]["schemas"] = {n: s for n, s in shapes.items() if f'/{n}"' in text}
    return schema


def _content(shape: type[Shape], shapes: dict[str, Any]) -> dict[str, Any]:
    """A body of that shape, which is added to the shapes."""
    template = "#/components/schemas/{model}"
    described = shape.model_json_schema(ref_template=template)
    shapes |= described.pop("$defs", {}) | {shape.__name__: described}
    return {"application/json": {"schema": {"$ref": template.format(model=shape.__name__)}}}


def _operation(schema: dict[str, Any], route: Route) -> dict[str, Any]:
    path = reverse("api:rest", args=[""]) + route.path.removeprefix("/")
    operation: dict[str, Any] = schema["paths"][path][route.method.lower()]
    return operation


@cache
def _resolver() -> URLResolver:
    return URLResolver(RoutePattern(""), _api().urls[0])


@cache
def _api() -> NinjaAPI:
    api = NinjaAPI(
        title="StockManiac",
        version=__version__,
        docs_url=None,
        openapi_url=None,
        renderer=_Renderer(),
    )
    for handled in (*REFUSALS, Exception, ninja_errors.HttpError, ninja_errors.ValidationError):
        api.add_exception_handler(handled, _refuse)
    for plugin, routes in API_ROUTES.loaded():
        for route in routes.added:
            summary, _gap, description = (route.view.__doc__ or "").partition("\n\n")
            shape = None if isinstance(route.gives, str) else route.gives
            api.default_router.add_api_operation(
                route.path,
                [route.method],
                route.view,
                auth=_guard(plugin, route),
                response={route.status: shape},
                operation_id=route.view.__name__,
                summary=summary,
                description=" ".join(description.split()) or summary,
                tags=[routes.title],
                by_alias=True,
            )
    return api


def _guard(plugin: str, route: Route) -> Callable[[ApiRequest], Caller]:
    """It runs before the request is read."""

    def guard(request: ApiRequest) -> Caller:
        request.caller.demand(plugin, route.needs)
        # A misspelt filter must not pass for an answer to what was meant.
        if request.GET:
            known = [each["name"] for each in _operation(openapi(), route)["parameters"]]
            if unknown := sorted(request.GET.keys() - known):
                raise ApiError.in_fields(dict.fromkeys(unknown, _("There is no such parameter.")))
        return request.caller

    return guard


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    if isinstance(error, REFUSALS):
        return explained(error).response()
    if isinstance(error, ninja_errors.ValidationError):
        causes = causes_by_field(error.errors)
        if "" in causes and error.errors[0]["type"] != "value_error":  # which would be our own
            causes[""] = _("The body must be a JSON object.")
        return ApiError.in_fields(causes).response()
    if isinstance(error, ninja_errors.HttpError):
        return ApiError(400, _("The body must be JSON, of 2.5 MB at most.")).response()
    logger.error("%s %s failed", request.method, request.path, exc_info=error)
    return failure(error).response()
