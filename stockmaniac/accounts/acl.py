"""Plugins that were installed after the accounts were made, and so are denied to them."""

from django.db import transaction

from stockmaniac.accounts.administration import Administration
from stockmaniac.accounts.models import DECIDED_PLUGINS, User
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.contract import Plugin
from stockmaniac.registry.preferences import Preferences


def undecided_plugins(preferences: Preferences) -> list[Plugin]:
    """The new ones for which some account has no record. Usually this needs no query."""
    decided = preferences[DECIDED_PLUGINS]
    new = [plugin for plugin in catalog.grantable if plugin.name not in decided]
    under_acl = User.objects.filter(is_admin=False)
    if not new or not under_acl.exists():
        return []
    return [plugin for plugin in new if under_acl.exclude(acl__plugin=plugin.name).exists()]


@transaction.atomic
def decide(administration: Administration, plugin: Plugin, *, grant_to_all: bool) -> None:
    """Stop asking about a new plugin. A record that someone already has stays as it is."""
    if grant_to_all:
        for user in User.objects.exclude(acl__plugin=plugin.name):
            administration.set_acl(user, [plugin.name], granted=True)
    defaults = Preferences()
    defaults[DECIDED_PLUGINS] = sorted({*defaults[DECIDED_PLUGINS], plugin.name})
