from datetime import timedelta

from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.administration import ACCESS_WITHDRAWN, BELONGINGS, Belonging
from stockmaniac.accounts.models import User
from stockmaniac.api.callers import Permission
from stockmaniac.api.routes import API_ROUTES, ROOT_PATHS, RoutesIn
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.plugins.api.gates import xml_rpc
from stockmaniac.plugins.api.models import App, Grant, Token, new_secret
from stockmaniac.plugins.api.rate_limit import REQUESTS_A_MINUTE
from stockmaniac.registry.installation import INSTALLATION_SETTINGS, SettingGroup


def _revoke_all(user: User) -> None:
    Grant.objects.filter(user=user).delete()


def _add_a_token(user: User) -> None:
    """Nobody learns its secret."""
    grant = Grant.objects.create(
        user=user,
        name="Household spreadsheet",
        permissions=[Permission.PORTFOLIOS, Permission.HOLDINGS],
        created=timezone.now() - timedelta(days=40),
        last_used=timezone.now() - timedelta(hours=20),
    )
    grant.issue(Token.Kind.ACCESS, new_secret(), timedelta(days=325))


# Each goes by the ACL entry of the page that shows the same.
for module, plugin in {
    "holdings": "portfolio",
    "performance": "performance",
    "transactions": "api",
    "securities": "object_manager",
    "batches": "api",
}.items():
    API_ROUTES.add(RoutesIn(f"stockmaniac.plugins.api.rest.{module}"), plugin=plugin)

ROOT_PATHS.add(path("RPC2", xml_rpc, name="xml_rpc"), plugin="api")
ACCESS_WITHDRAWN.add(_revoke_all, plugin="api")
INSTALLATION_SETTINGS.add(SettingGroup(_("API"), [REQUESTS_A_MINUTE]), plugin="api")
DEMO_DATA.add(_add_a_token, plugin="api")
for belonging in (
    Belonging(_("Tokens and connected apps"), lambda user: Grant.objects.filter(user=user).count()),
    Belonging(_("Registered apps"), lambda user: App.objects.filter(owner=user).count()),
):
    BELONGINGS.add(belonging, plugin="api")
