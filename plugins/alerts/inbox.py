from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext

from stockmaniac.accounts.middleware import Request
from stockmaniac.accounts.models import User
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.parameters import number_in
from stockmaniac.pages.unread import Unread
from stockmaniac.plugins.alerts.models import Alert, Delivery, Message


def messages_of(user: User) -> QuerySet[Message]:
    return Message.objects.filter(owner=user)


def unread_messages(user: User) -> Unread:
    count = messages_of(user).filter(unread=True).count()
    return Unread(count, ngettext("%d alert", "%d alerts", count) % count, "alerts:index")


def show_inbox(request: Request) -> HttpResponse:
    inbox = messages_of(request.user)
    if request.method == "POST":
        if "clear" in request.POST:
            inbox.filter(unread=False).delete()
        # Only through the latest on the screen: one that came since has not been seen.
        inbox.filter(pk__lte=number_in(request.POST, "read_through") or 0, unread=True).update(
            unread=False
        )
        inbox.filter(pk=number_in(request.POST, "read") or 0).update(unread=False)
        return redirect(request.get_full_path())
    ids = page_of(request, list(inbox.order_by("-pk").values_list("pk", flat=True)))
    stuck = Delivery.objects.filter(channel__owner=request.user, state=Delivery.State.WAITING)
    context = {
        "page": ids,
        "alerts_messages": list(inbox.filter(pk__in=list(ids)).order_by("-pk")),
        "alerts_unread": unread_messages(request.user).number,
        "alerts_stuck": stuck.exclude(error="").exists(),
        "alerts_any": Alert.objects.filter(owner=request.user).exists,
    }
    return render(request, "alerts/index.html", context)
