from django.urls import path

from stockmaniac.plugins.allocation import views

allocation = [
    path("", views.index, name="index"),
    path("targets/", views.targets, name="targets"),
    path("assign/", views.assign, name="assign"),
    path("weights/<int:pk>/", views.weights, name="weights"),
    path("groupings/new/", views.edit_grouping, name="new_grouping"),
    path("groupings/<int:pk>/", views.edit_grouping, name="grouping"),
]
