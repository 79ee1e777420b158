from django.urls import path

from stockmaniac.plugins.documents import details, library, pane

documents = [
    path("", library.library, name="index"),
    path("zip/", library.download_matches, name="zip"),
    path("selection/", library.act_on_selection, name="selection"),
    path("<int:pk>/", details.details, name="details"),
    path("<int:pk>/assignments/", details.change_assignment, name="assignments"),
    path("<int:pk>/file/", details.file, name="file"),
    path("<int:pk>/thumbnail/", details.thumbnail, name="thumbnail"),
]
position_documents = [
    path("", pane.documents_here, name="index"),
    path("<int:pk>/remove/", pane.remove, name="remove"),
    path("<int:pk>/file/", pane.file, name="file"),
    path("<int:pk>/thumbnail/", pane.thumbnail, name="thumbnail"),
]
