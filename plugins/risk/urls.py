from django.urls import path

from stockmaniac.plugins.risk import views

risk = [
    path("", views.show_positions, name="index"),
    path("whole/", views.show_whole, name="whole"),
    path("size/", views.calculate_size, name="size"),
    path("stop/<int:portfolio>-<int:security>/", views.edit_exit, name="exit"),
]
