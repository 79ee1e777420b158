from django.urls import path

from stockmaniac.plugins.dividends import views

dividend_editor = [
    path("", views.edit_dividend, name="index"),
    path("<int:pk>/", views.edit_dividend, name="change"),
]
dividend_display = [path("", views.list_dividends, name="index")]
