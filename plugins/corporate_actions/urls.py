from django.urls import path

from stockmaniac.plugins.corporate_actions import views

corporate_actions = [
    path("", views.edit_action, name="index"),
    path("<int:pk>/", views.edit_action, name="change"),
    path("vest/", views.add_vest, name="vest"),
    path("symbol/", views.change_symbol, name="symbol"),
]
