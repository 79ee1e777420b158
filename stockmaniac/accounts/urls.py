from allauth.account import views as allauth
from django.urls import path

from stockmaniac.accounts.first_admin import first_admin
from stockmaniac.accounts.privacy import switch_privacy

urlpatterns = [
    path("login/", allauth.login, name="account_login"),
    path("logout/", allauth.logout, name="account_logout"),
    path("setup/<str:token>/", first_admin, name="first_admin"),
    path("account/privacy/", switch_privacy, name="privacy"),
]
