from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.registry.preferences import Preferences
from stockmaniac.safekeeping import daily
from stockmaniac.safekeeping.folder import kept_backups
from stockmaniac.updater.models import WorkItem
from stockmaniac.updater.queue import schedule


def show_backups(request: Request) -> HttpResponse:
    """There is no download: a backup holds everyone's portfolios, which an admin may not see."""
    is_on = settings.BACKUPS_KEPT and Preferences()[daily.WORK.workers_setting]
    if request.method == "POST" and is_on:
        schedule(daily.WORK.name, [daily.KEY], WorkItem.ASKED_FOR)
        messages.success(request, _("A backup is being made. Reload this page to see it."))
        return redirect("user_manager:backups")
    run = daily.last_run()
    context = {
        "is_on": is_on,
        "run": run,
        "last_made": daily.last_made(),
        "next_due": run and daily.next_due(run),
        "kept": settings.BACKUPS_KEPT,
        "folder": settings.BACKUPS_DIR,
        "backups": kept_backups(),
    }
    return render(request, "user_manager/backups.html", context)
