import json
from datetime import datetime

from stockmaniac.plugins.news.models import Feed, Item, Method, Story
from tests.news.reader import add, titles
from tests.support.pages import errors


def test_each_gives_its_expected_items_and_a_second_fetch_adds_none(samples, site, app, update):
    folder = samples / "data" / "feeds"
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    for name, facts in expected.items():
        page = add(app, url := site.serve(f"/{name}", (folder / name).read_bytes()))
        if facts["format"] == "JSON Feed":
            assert "JSON Feed, which is not supported" in errors(page)["url"]
            continue
        items = Item.objects.filter(feed__url=url)
        assert items.count() == facts["item_count"], name
        assert items.filter(method=Method.GUID).count() == facts["items_with_id"], name
        first = items.latest("pk")
        assert first.title == (facts["first_title"] or first.title) != "", name
        if facts["first_date_utc"]:
            assert first.published == datetime.fromisoformat(facts["first_date_utc"]), name
        assert len(titles(page)) == min(facts["item_count"], 25), name
    total = sum(facts["item_count"] for name, facts in expected.items() if name.endswith(".xml"))
    Story.objects.update(unread=False)
    Feed.objects.update(etag="")  # so that each is sent and read again in full
    site.log.clear()
    update("news")
    assert [status for _path, status in site.log] == [200] * (len(expected) - 1)
    assert Item.objects.count() == Story.objects.filter(unread=False).count() == total
    assert not Item.objects.filter(title__contains="Ã¤").exists()
