"""The page that says where messages go, and how that has gone."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.pages.parameters import posted
from stockmaniac.plugins.alerts.forms import ChannelForm
from stockmaniac.plugins.alerts.models import Channel, Delivery
from stockmaniac.plugins.alerts.outbox import TEST, send_test

MOST_DELIVERIES_SHOWN = 20


def list_channels(request: Request) -> HttpResponse:
    form = ChannelForm(request.user, posted(request))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved. Send a test to see that it works."))
        return redirect("alerts:channels")
    log = Delivery.objects.filter(channel__owner=request.user).select_related("channel__owner")
    latest = list(log.order_by("-time")[:MOST_DELIVERIES_SHOWN])
    context = {
        "form": form,
        "alerts_channels": Channel.objects.filter(owner=request.user).order_by("pk"),
        "alerts_deliveries": latest,
        "alerts_sends": settings.UPDATER,
        "alerts_testing": any(d.kind == TEST and d.state == d.State.WAITING for d in latest),
    }
    return render(request, "alerts/channels.html", context)


def use_channel(request: Request, pk: int) -> HttpResponse:
    channel = get_object_or_404(Channel, owner=request.user, pk=pk)
    if "remove" in request.POST:
        channel.delete()
        messages.success(request, _("Removed."))
    elif "test" in request.POST:
        try:
            send_test(channel)
            messages.success(request, _("The test is in the outbox."))
        except ValidationError as error:
            messages.error(request, error.messages[0])
    return redirect("alerts:channels")
