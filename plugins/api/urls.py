from django.urls import path, re_path

from stockmaniac.plugins.api import gates, reference, views

api = [
    path("", views.overview, name="index"),
    path("tokens/new/", views.new_token, name="new_token"),
    path("apps/new/", views.new_app, name="new_app"),
    path("grants/<int:pk>/revoke/", views.revoke_grant, name="revoke"),
    path("apps/<int:pk>/remove/", views.remove_app, name="remove_app"),
    path("oauth/authorize", views.consent, name="oauth_authorize"),
    path("oauth/token", gates.oauth_token, name="oauth_token"),
    path("oauth/revoke", gates.oauth_revoke, name="oauth_revoke"),
    path("v1/docs", reference.reference, name="docs"),
    path("v1/openapi.json", gates.schema, name="schema"),
    re_path(r"^v1/(?P<path>.*)$", gates.rest, name="rest"),
]
