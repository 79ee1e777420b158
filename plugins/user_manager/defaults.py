"""The installation's own settings, and the defaults of those that each user can change."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from stockmaniac.accounts.account_settings import ACCOUNT_SETTINGS
from stockmaniac.accounts.administration import Administration
from stockmaniac.accounts.middleware import Request
from stockmaniac.accounts.models import Event
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.installation import INSTALLATION_SETTINGS, SettingGroup
from stockmaniac.registry.preferences import Preferences
from stockmaniac.registry.setting_forms import SettingsForm


def edit_defaults(request: Request) -> HttpResponse:
    defaults = Preferences()
    of_plugins = (SettingGroup(each.title, each.settings) for each in catalog.with_settings)
    for_users, for_installation = (
        [SettingsForm(group, defaults, request.POST) for group in groups if group.settings]
        for groups in ([ACCOUNT_SETTINGS, *of_plugins], INSTALLATION_SETTINGS)
    )
    sent = next((form for form in (*for_users, *for_installation) if form.is_bound), None)
    if sent and (changed := sent.save()) is not None:
        if changed:  # without the values, which may be keys
            keys = ", ".join(setting.key for setting in changed)
            Administration.of(request).record(Event.Kind.DEFAULTS_CHANGED, None, keys)
        messages.success(request, _("Saved: %s.") % sent.title)
        return redirect("user_manager:defaults")
    context = {"for_users": for_users, "for_installation": for_installation}
    return render(request, "user_manager/defaults.html", context)
