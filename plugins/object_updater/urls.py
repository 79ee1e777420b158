from django.urls import path

from stockmaniac.plugins.object_updater import live, queues, views

object_updater = [
    path("", views.overview, name="index"),
    path("now/", views.ask_now, name="now"),
    path("<int:pk>/", views.reported, name="reported"),
    path("lookup/", views.look_up, name="lookup"),
]

workers = [path("", queues.workers, name="index")]
live_prices = [path("", live.state, name="state")]
