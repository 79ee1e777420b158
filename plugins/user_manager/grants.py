"""The grid of accounts and plugins. Only what is ticked changes, so a stale page undoes nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib import messages
from django.db import transaction
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from stockmaniac.accounts.acl import decide, undecided_plugins
from stockmaniac.accounts.administration import Administration
from stockmaniac.accounts.confirming import asks_password
from stockmaniac.accounts.middleware import Request
from stockmaniac.accounts.models import AclRecord, User
from stockmaniac.registry.bars import GROUP_TITLES, editor_bar, feature_bar
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.contract import Plugin

_BUTTONS = {"grant": True, "prohibit": False, "remove": None}


class Row(NamedTuple):
    plugin: Plugin
    cells: list[tuple[User, bool | None]]


@asks_password
def edit_grants(request: Request) -> HttpResponse:
    users = list(User.objects.filter(is_admin=False).order_by(Lower("username")))
    new = undecided_plugins(request.preferences)
    if request.method != "POST":
        context = {"users": users, "sections": _sections(users), "new_plugins": new}
        return render(request, "user_manager/grants.html", context)
    for plugin in new:
        if plugin.name == request.POST.get("grant_to_all"):
            decide(Administration.of(request), plugin, grant_to_all=True)
            messages.success(request, _("“%s” is granted to all.") % plugin.title)
        elif plugin.name == request.POST.get("leave_denied"):
            decide(Administration.of(request), plugin, grant_to_all=False)
    for button, granted in _BUTTONS.items():
        if button in request.POST:
            _change_ticked(request, users, granted=granted)
    return redirect("user_manager:grants")


def _sections(users: Sequence[User]) -> list[tuple[str, list[Row]]]:
    stored = AclRecord.objects.values_list("user", "plugin", "granted")
    records = {(user, plugin): granted for user, plugin, granted in stored}
    names = {plugin.name for plugin in catalog.grantable}
    sections: list[tuple[str, Sequence[Plugin]]] = [
        (_("On the main page"), editor_bar(names, has_position=True)),
        *((str(GROUP_TITLES[group]), plugins) for group, plugins in feature_bar(names)),
    ]
    return [
        (
            title,
            [
                Row(plugin, [(user, records.get((user.pk, plugin.name))) for user in users])
                for plugin in plugins
            ],
        )
        for title, plugins in sections
    ]


@transaction.atomic
def _change_ticked(request: Request, users: Sequence[User], *, granted: bool | None) -> None:
    """A tick is USER:PLUGIN, where a star stands for all."""
    ticks, changed = set(request.POST.getlist("tick")), 0
    if not ticks:
        messages.warning(request, _("Nothing was ticked."))
        return
    for user in users:
        plugins = [
            plugin.name
            for plugin in catalog.grantable
            if ticks & {f"{who}:{what}" for who in (user.pk, "*") for what in (plugin.name, "*")}
        ]
        changed += Administration.of(request).set_acl(user, plugins, granted=granted)
    text = ngettext("%d permission has changed.", "%d permissions have changed.", changed)
    messages.success(request, text % changed)
