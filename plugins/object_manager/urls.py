from django.urls import path

from stockmaniac.plugins.object_manager import views

object_manager = [
    path("", views.securities, name="index"),
    path("<int:pk>/", views.edit_security, name="security"),
    path("<int:pk>/prices/", views.own_prices, name="prices"),
    path("<int:pk>/restating/", views.settle_restating, name="restating"),
    path("rates/", views.own_rates, name="rates"),
]
