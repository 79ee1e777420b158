from django.urls import include, path

from stockmaniac.api.errors import fatal_error
from stockmaniac.api.routes import ROOT_PATHS
from stockmaniac.pages import errors, main, searching
from stockmaniac.registry.catalog import catalog
from stockmaniac.site.health import healthz

urlpatterns = [
    path("", main.main_page, name="main"),
    path("search/", searching.search_page, name="search"),
    path("healthz", healthz, name="healthz"),
    path("", include("stockmaniac.accounts.urls")),
    *catalog.urlpatterns(),
    *ROOT_PATHS,
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = fatal_error
