from django.urls import path

from stockmaniac.plugins.news import position, views

news = [
    path("", views.list_stories, name="index"),
    path("<int:pk>/", views.show_story, name="story"),
    path("feeds/", views.list_feeds, name="feeds"),
    path("feeds/<int:pk>/", views.edit_feed, name="feed"),
    path("feeds.opml", views.export_feeds, name="opml"),
]
position_news = [
    path("", position.list_stories, name="index"),
    path("<int:pk>/", position.show_story, name="story"),
]
