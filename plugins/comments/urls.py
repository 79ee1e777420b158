from django.urls import path

from stockmaniac.plugins.comments import views

comments = [
    path("", views.comments, name="index"),
    path("<int:pk>/", views.comments, name="change"),
]
