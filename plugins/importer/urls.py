from django.urls import path

from stockmaniac.plugins.importer import corrections, progress, views

importer = [
    path("", views.start, name="index"),
    path("progress/", progress.tell, name="progress"),
    path("<int:pk>/", views.review, name="draft"),
    path("<int:pk>/files/", views.change_files, name="files"),
    path("<int:pk>/columns/", corrections.map_columns, name="columns"),
    path("<int:pk>/match/", corrections.correct_match, name="match"),
    path("<int:pk>/spin-off/", corrections.explain_spin_off, name="spin_off"),
    path("<int:pk>/holdings/", corrections.type_holdings, name="holdings"),
]
