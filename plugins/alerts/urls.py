from django.urls import path

from stockmaniac.plugins.alerts import channels, inbox, views

alerts = [
    path("", inbox.show_inbox, name="index"),
    path("all/", views.list_alerts, name="list"),
    path("new/", views.new_alert, name="new"),
    path("<int:pk>/", views.edit_alert, name="edit"),
    path("delivery/", channels.list_channels, name="channels"),
    path("delivery/<int:pk>/", channels.use_channel, name="channel"),
]
