"""The one shape of an error, and which exception becomes which."""

import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import dropwhile
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import TOKEN_VIEWS
from stockmaniac.ledger.writing import StaleError
from stockmaniac.pages import errors as error_pages
from stockmaniac.safekeeping.failures import cause_of
from stockmaniac.updater.work import FetchError

CODES = {
    400: "unreadable",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "wrong_method",
    409: "conflict",
    413: "too_large",
    422: "invalid",
    429: "too_many_requests",
    500: "server_error",
    503: "unavailable",
}
_PLACES = frozenset({"body", "query"})
_FIELD_NAMES = {"day": "date", "kind": "type"} | {
    name: f"{name}_id" for name in ("portfolio", "security", "to_portfolio", "to_security")
}


class ApiError(Exception):
    def __init__(
        self,
        status: int,
        message: str,
        fields: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.fields, self.headers = status, dict(fields or {}), dict(headers or {})

    @classmethod
    def in_fields(cls, fields: Mapping[str, str]) -> "ApiError":
        causes = (f"{name}: {cause}" if name else cause for name, cause in fields.items())
        return cls(422, " ".join(causes), {name: fields[name] for name in fields if name})

    @property
    def body(self) -> dict[str, Any]:
        return {"error": {"code": CODES[self.status], "message": str(self), "fields": self.fields}}

    def response(self) -> JsonResponse:
        return JsonResponse(self.body, status=self.status, headers=self.headers)


REFUSALS = (ApiError, FetchError, Http404, PermissionDenied, ValidationError)


def explained(error: BaseException) -> ApiError:
    """For one of the `REFUSALS`."""
    if isinstance(error, ApiError):
        return error
    if isinstance(error, StaleError):
        return ApiError(409, _("This has changed since that version was read."))
    if isinstance(error, ValidationError):
        by_field = getattr(error, "message_dict", None) or {"": error.messages}
        names = _FIELD_NAMES | {NON_FIELD_ERRORS: ""}
        return ApiError.in_fields({names.get(k, k): " ".join(v) for k, v in by_field.items()})
    if isinstance(error, Http404):
        # Django's own wording names a model, and so would tell a missing row from a foreign one.
        is_ours = error.args and "matches the given query" not in str(error)
        text = _("There is no such thing, or this token does not reach it.")
        return ApiError(404, str(error) if is_ours else text)
    if isinstance(error, PermissionDenied):
        return ApiError(403, str(error))
    return ApiError(503, str(error))


def failure(error: BaseException | None) -> ApiError:
    """For anything else. The fault is the server's, or its disk's or database's."""
    if cause := cause_of(error):
        return ApiError(503, cause, headers={"Retry-After": "10"})
    return ApiError(
        500, _("A change is saved whole or not at all. The server's log has the cause.")
    )


def fatal_error(request: HttpRequest) -> HttpResponse:
    """A program gets the API's error, also where the request never reached its view."""
    with suppress(Resolver404):
        if resolve(request.path_info).view_name in {*TOKEN_VIEWS, "api:schema"}:
            return failure(sys.exception()).response()
    return error_pages.fatal_error(request)


def causes_by_field(errors: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """From pydantic's errors. The way to a field begins with where it was sent, once or twice."""
    return {
        ".".join(map(str, dropwhile(_PLACES.__contains__, error["loc"][1:]))): _sentence(
            error["msg"]
        )
        for error in errors
    }


def _sentence(message: str) -> str:
    return message.removeprefix("Value error, ").removesuffix(".") + "."
