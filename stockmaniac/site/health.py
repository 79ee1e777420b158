from django.http import HttpRequest, HttpResponse

from stockmaniac.accounts.models import User


def healthz(request: HttpRequest) -> HttpResponse:
    """Answers 200 while the database does."""
    User.objects.exists()
    return HttpResponse("ok\n", content_type="text/plain")
