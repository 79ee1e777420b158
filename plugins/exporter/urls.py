from django.urls import path

from stockmaniac.plugins.exporter import views

exporter = [
    path("", views.offer, name="index"),
    path("everything.zip", views.send_everything, name="zip"),
    path("transactions.csv", views.send_csv, name="csv"),
    path("transactions.xlsx", views.send_spreadsheet, name="xlsx"),
]
