from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from stockmaniac.accounts.account_settings import ACCOUNT_SETTINGS
from stockmaniac.accounts.middleware import Request, refusal, writing_for
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.installation import SettingGroup
from stockmaniac.registry.setting_forms import SettingsForm


def edit_settings(request: Request) -> HttpResponse:
    forms = [SettingsForm(ACCOUNT_SETTINGS, request.preferences, request.POST)]
    for plugin in catalog.with_settings:
        is_denied = plugin.name not in request.user.permitted
        group = SettingGroup(plugin.title, plugin.settings)
        forms.append(SettingsForm(group, request.preferences, request.POST, locked=is_denied))
        if is_denied and forms[-1].is_named_in(request.POST):
            raise refusal(plugin)
    sent = next((form for form in forms if form.is_bound), None)
    if sent and sent.save() is not None:
        with writing_for(request.preferences):  # the language may be a new one
            messages.success(request, _("Saved: %s.") % sent.title)
        return redirect("settings:index")
    return render(request, "settings/index.html", {"forms": forms})
