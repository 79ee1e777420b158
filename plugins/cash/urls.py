from django.urls import path

from stockmaniac.plugins.cash import views

cash_editor = [
    path("", views.edit_cash, name="index"),
    path("<int:pk>/", views.edit_cash, name="change"),
]
