from django.urls import path

from stockmaniac_goal import views

goal = [path("", views.progress, name="index")]
