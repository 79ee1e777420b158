"""What someone does on the news pages."""

from tests.support.pages import send, text


def add(app, url):
    return send(app.get("/news/feeds/"), "news_add", url=url).maybe_follow()


def titles(page, state=""):
    return [text(heading) for heading in page.html.select(f".stories li{state} h3")]


def said(page):
    return text(page.html.select_one("#item_infobox"))


def _line(page, title):
    return page.html.select(".stories li")[titles(page).index(title)]


def press(page, button, title):
    """A button beside that story."""
    value = _line(page, title).select_one(f"[name={button}]")["value"]
    return page.forms["news_stories"].submit(button, value=value).follow()


def open_story(page, title):
    return page.goto(_line(page, title).h3.a["href"])


def unread_counts(app):
    return [text(cell) for cell in app.get("/").html.select("td.unread_news")]
