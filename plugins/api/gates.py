"""The views that take a token in place of a login. Each loads its library on first use."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from stockmaniac.accounts.middleware import writing_for
from stockmaniac.api.callers import ApiRequest
from stockmaniac.api.errors import REFUSALS, explained
from stockmaniac.plugins.api.admitting import admit, basic_credentials, bearer_token


@csrf_exempt
def rest(request: ApiRequest, path: str) -> HttpResponseBase:
    from stockmaniac.plugins.api.rest.serving import answer

    return _admitted(request, bearer_token(request), lambda: answer(request, path))


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    """It needs no token, since it is the same for everyone."""
    from stockmaniac.plugins.api.rest.serving import openapi

    return JsonResponse(openapi())


@csrf_exempt
def xml_rpc(request: ApiRequest) -> HttpResponseBase:
    from stockmaniac.plugins.api.rpc import answer

    # Many XML-RPC clients can send a name and a password, but no header of one's own.
    secret = bearer_token(request) or basic_credentials(request)[1]
    return _admitted(request, secret, lambda: answer(request))


@csrf_exempt
@require_POST
def oauth_token(request: HttpRequest) -> HttpResponse:
    from stockmaniac.plugins.api.oauth import exchange

    return exchange(request)


@csrf_exempt
@require_POST
def oauth_revoke(request: HttpRequest) -> HttpResponse:
    from stockmaniac.plugins.api.oauth import revoke

    return revoke(request)


def _admitted(
    request: ApiRequest, secret: str, answer: Callable[[], HttpResponseBase]
) -> HttpResponseBase:
    try:
        request.caller = admit(secret)
        with writing_for(request.caller.user.preferences):
            return answer()
    except REFUSALS as error:
        return explained(error).response()
