from django.urls import path

from stockmaniac.plugins.history import views

history = [
    path("", views.list_changesets, name="index"),
    path("<int:pk>/", views.show_changeset, name="changeset"),
]
