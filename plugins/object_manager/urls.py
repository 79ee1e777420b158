from django.urls import path

from stockmaniac.plugins.object_manager import source_views, views

object_manager = [
    path("", views.securities, name="index"),
    path("<int:pk>/", views.edit_security, name="security"),
    path("add/", views.add_security, name="add"),
    path("<int:pk>/source/", source_views.choose_source, name="source"),
    path("<int:pk>/merge/", views.merge_security, name="merge"),
    path("<int:pk>/prices/", views.own_prices, name="prices"),
    path("<int:pk>/restating/", views.settle_restating, name="restating"),
    path("rates/", views.own_rates, name="rates"),
]
