from django.urls import path

from stockmaniac.plugins.portfolio import sharing, views

portfolio = [
    path("new/", views.edit_portfolio, name="new"),
    path("<int:pk>/", views.edit_portfolio, name="change"),
    path("<int:pk>/sharing/", sharing.share_portfolio, name="sharing"),
    path("<int:pk>/leave/", sharing.leave_portfolio, name="leave"),
    path("dismiss/", views.dismiss, name="dismiss"),
]
