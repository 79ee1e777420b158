from django.urls import path

from stockmaniac.plugins.performance import views

performance = [
    path("", views.returns, name="index"),
    path("positions/", views.positions, name="positions"),
    path("bridge/", views.bridge, name="bridge"),
    path("benchmarks/", views.benchmarks, name="benchmarks"),
]
