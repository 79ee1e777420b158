from django.urls import path

from stockmaniac.plugins.expressions import views

expressions = [
    path("", views.edit_expression, name="index"),
    path("<int:pk>/", views.edit_expression, name="edit"),
]
