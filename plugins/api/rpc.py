"""XML-RPC for the updater. The docstrings are what `system.methodHelp` answers."""

import logging
from functools import cache
from http import HTTPStatus
from typing import Any
from xmlrpc.client import Error as XmlRpcError

from django.core.exceptions import RequestDataTooBig, ValidationError
from django.http import HttpResponse
from django.utils.translation import gettext as _
from modernrpc import Protocol, RpcRequestContext
from modernrpc.exceptions import RPCException, RPCInternalError, RPCInvalidParams
from modernrpc.server import RpcServer

from stockmaniac.accounting.money import exact
from stockmaniac.accounts.models import User
from stockmaniac.api import updates
from stockmaniac.api.callers import ApiRequest, Permission
from stockmaniac.api.errors import REFUSALS, ApiError, explained
from stockmaniac.market.forms import SymbolForm
from stockmaniac.market.looking_up import recent_history
from stockmaniac.notation.numbers import plain
from stockmaniac.safekeeping.failures import cause_of

_TYPES = {"dict": "struct", "list": "array", "str": "string"}

logger = logging.getLogger(__name__)


def _as_fault(error: BaseException, context: RpcRequestContext) -> None:
    """A refusal's fault code is the status that REST would give."""
    if isinstance(error, REFUSALS):
        refusal = explained(error)
        raise RPCException(refusal.status, str(refusal))
    if not isinstance(error, RPCException):
        logger.error("An XML-RPC call failed", exc_info=error)
        if cause := cause_of(error):
            raise RPCException(HTTPStatus.SERVICE_UNAVAILABLE.value, cause)
        raise RPCInternalError(_("The server's log has the cause."))


def answer(request: ApiRequest) -> HttpResponse:
    request.caller.demand("object_updater", [Permission.UPDATES])
    try:
        response: HttpResponse = _server().view(request)
    except RequestDataTooBig:
        raise ApiError(413, _("A call may be 2.5 MB at most.")) from None
    except (ValueError, LookupError, ArithmeticError, XmlRpcError):
        # The library lets a wrong encoding, or a value such as <int>x</int>, pass through.
        raise ApiError(400, _("This is not an XML-RPC call in UTF-8.")) from None
    return response


@cache
def _server() -> RpcServer:
    server = RpcServer(supported_protocol=Protocol.XML_RPC, error_handler=_as_fault)
    del server.procedures["system.methodSignature"]  # it would give Python's names for the types
    for name, procedure in {
        "system.methodSignature": signature,
        "updater.status": status,
        "updater.list": list_all,
        "updater.statusOf": status_of,
        "updater.updateNow": update_now,
        "updater.lookUp": look_up,
    }.items():
        server.register_procedure(procedure, name, context_target="context")
    return server


def signature(name: str, context: RpcRequestContext) -> list[list[str]] | str:
    """The type of a method's result, and then those of its arguments."""
    method = context.server.get_procedure_wrapper(_strings([name])[0], context.protocol)
    types = [
        _TYPES.get(each.documented_type) for each in (method.returns, *method.arguments.values())
    ]
    return [list(map(str, types))] if all(types) else "undef"


def status(context: RpcRequestContext) -> dict[str, Any]:
    """How updates stand overall: whether anything does them, and how many are in each state."""
    return updates.overall(updates.statuses_named(_user(context), ()))


def list_all(context: RpcRequestContext) -> list[dict[str, Any]]:
    """The state of each security, feed and set of rates that is kept fresh for you."""
    return _described(_user(context), [])


def status_of(name: str, context: RpcRequestContext) -> list[dict[str, Any]]:
    """The state of a security (by symbol, ISIN or name), of a feed (by name), or of an id."""
    return _described(_user(context), _strings([name]))


def update_now(names: list[str], context: RpcRequestContext) -> dict[str, int]:
    """Put these at the front of the queue; with an empty array, everything. It does not wait."""
    return updates.ask_for_update(_user(context), _strings(names))


def look_up(source: str, symbol: str, context: RpcRequestContext) -> dict[str, Any]:
    """Ask a source such as yahoo for a symbol's quote and recent closes. Nothing is stored."""
    form = SymbolForm(dict(zip(("source", "symbol"), _strings([source, symbol]), strict=True)))
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    history = recent_history(_user(context), **form.cleaned_data)
    found = {
        "name": history.name,
        "exchange": history.exchange,
        "currency": history.currency,
        "closes": {str(day): plain(exact(x)) for day, x in history.closes.by_date().items()},
    }
    latest = history.latest
    return _without_nil(
        found | {"price": latest and plain(exact(latest.price)), "date": latest and str(latest.day)}
    )


def _user(context: RpcRequestContext) -> User:
    request: ApiRequest = context.request
    return request.caller.user


def _strings(values: object) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(each, str) for each in values):
        raise RPCInvalidParams(_("Their types are not those of system.methodSignature."))
    return values


def _described(user: User, names: list[str]) -> list[dict[str, Any]]:
    return [_without_nil(updates.described(each)) for each in updates.statuses_named(user, names)]


def _without_nil(struct: dict[str, Any]) -> dict[str, Any]:
    """Plain XML-RPC has no null."""
    return {name: value for name, value in struct.items() if value is not None}
