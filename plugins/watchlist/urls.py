from django.urls import path

from stockmaniac.plugins.watchlist import views

watchlist = [
    path("", views.show_list, name="index"),
    path("new/", views.name_list, name="new"),
    path("<int:pk>/", views.show_list, name="list"),
    path("<int:pk>/name/", views.name_list, name="name"),
    path("entries/<int:pk>/", views.edit_entry, name="entry"),
]
