from django.urls import path

from stockmaniac.plugins.asset import views

asset = [
    path("", views.index, name="index"),
    path("tags/new/", views.edit_tag, name="new_tag"),
    path("tags/<int:pk>/", views.edit_tag, name="tag"),
]
