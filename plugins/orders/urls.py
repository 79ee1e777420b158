from django.urls import path

from stockmaniac.plugins.orders import views

order_editor = [
    path("", views.edit_order, name="index"),
    path("<int:pk>/", views.edit_order, name="change"),
    path("opening/", views.opening_balances, name="opening"),
]
order_display = [path("", views.list_orders, name="index")]
