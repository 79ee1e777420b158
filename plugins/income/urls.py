from django.urls import path

from stockmaniac.plugins.income import booking_views, views

income = [
    path("", views.received, name="index"),
    path("forecast/", views.forecast, name="forecast"),
    path("proposals/", booking_views.proposals, name="proposals"),
    path("reinvest/", booking_views.reinvest, name="reinvest"),
    path("plans/", booking_views.plans, name="plans"),
    path("plans/<int:pk>/", booking_views.plans, name="plan"),
]
