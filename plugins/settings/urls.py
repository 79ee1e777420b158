from django.urls import path

from stockmaniac.plugins.settings import views

settings = [path("", views.edit_settings, name="index")]
