"""The names that begin with account_, mfa_ and openid_ are those that allauth looks for."""

from allauth.account import views as allauth
from allauth.mfa.base.views import authenticate
from allauth.mfa.recovery_codes import views as codes
from allauth.mfa.totp import views as totp
from django.conf import settings
from django.urls import path
from django.views.generic import RedirectView

from stockmaniac.accounts import single_sign_on, views
from stockmaniac.accounts.first_admin import first_admin
from stockmaniac.accounts.privacy import switch_privacy

_provider = {"provider_id": settings.OIDC_ID}

urlpatterns = [
    path("login/", single_sign_on.leading_to_provider(allauth.login), name="account_login"),
    path("login/code/", authenticate, name="mfa_authenticate"),
    path("login/oidc/", single_sign_on.start, _provider, name="openid_connect_login"),
    path("login/oidc/callback/", single_sign_on.finish, _provider, name="openid_connect_callback"),
    path("logout/", allauth.logout, name="account_logout"),
    path("setup/<str:token>/", first_admin, name="first_admin"),
    path("account/", views.account, name="account"),
    path("account/confirm/", allauth.reauthenticate, name="account_reauthenticate"),
    path("account/password/", views.change_password, name="account_password"),
    path("account/email/", views.change_email, name="account_email"),
    path("account/sign-out/", views.sign_out, name="account_sign_out"),
    path("account/privacy/", switch_privacy, name="privacy"),
    path("account/oidc/", single_sign_on.link, name="account_link"),
    path("account/factor/", RedirectView.as_view(pattern_name="account"), name="mfa_index"),
    path("account/factor/add/", totp.activate_totp, name="mfa_activate_totp"),
    path("account/factor/remove/", totp.deactivate_totp, name="mfa_deactivate_totp"),
    path("account/codes/", codes.view_recovery_codes, name="mfa_view_recovery_codes"),
    path("account/codes/new/", codes.generate_recovery_codes, name="mfa_generate_recovery_codes"),
    path("account/codes/file/", codes.download_recovery_codes, name="mfa_download_recovery_codes"),
]
