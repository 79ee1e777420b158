from allauth.account import views as allauth
from django.urls import path

from stockmaniac.accounts.first_admin import first_admin

urlpatterns = [
    path("login/", allauth.login, name="account_login"),
    path("logout/", allauth.logout, name="account_logout"),
    path("setup/<str:token>/", first_admin, name="first_admin"),
]
