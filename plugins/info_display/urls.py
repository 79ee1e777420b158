from django.urls import path

from stockmaniac.plugins.info_display import views

info_display = [path("", views.facts, name="index")]
