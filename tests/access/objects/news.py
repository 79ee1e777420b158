from stockmaniac.plugins.news.mentions import decide
from stockmaniac.plugins.news.models import Feed, Interest, Method, Reason, Story, Subscription
from stockmaniac.plugins.news.parsing import Article, Channel
from stockmaniac.plugins.news.storing import deliver, store_channel
from tests.access.objects import supplies


def subscribed(spot, path):
    feed = Feed.objects.create(url=f"https://paper.example/{spot.word}/{path}", title=spot.word)
    return Subscription.objects.create(user=spot.user, feed=feed, name=spot.word)


@supplies("news:feed", field="feed")
def subscription(spot):
    return {"pk": subscribed(spot, "quiet").pk}


@supplies("news:story", "position_news:story", field="star")
def story(spot):
    feed = subscribed(spot, "busy").feed
    article = Article(Method.GUID, spot.word, spot.word, "", spot.word, None)
    store_channel(feed, Channel(spot.word, None, [article]))
    deliver(feed, spot.user)
    story = Story.objects.get(feed=feed)
    decide(story, spot.security, Reason.ASSIGNED)
    Interest.objects.update_or_create(security=spot.security, defaults={"keywords": [spot.word]})
    return {"pk": story.pk}
