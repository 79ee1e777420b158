from django.urls import path

from stockmaniac.plugins.gains import views

gains = [
    path("", views.realised_gains, name="index"),
    path("print/", views.print_view, name="print"),
    path("<int:pk>/lots/", views.choose_lots, name="lots"),
]
