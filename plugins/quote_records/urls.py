from django.urls import path

from stockmaniac.plugins.quote_records import views

quote_records = [path("", views.show_records, name="index")]
