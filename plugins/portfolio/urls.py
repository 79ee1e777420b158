from django.urls import path

from stockmaniac.plugins.portfolio import views

portfolio = [
    path("new/", views.edit_portfolio, name="new"),
    path("<int:pk>/", views.edit_portfolio, name="change"),
    path("dismiss/", views.dismiss, name="dismiss"),
]
