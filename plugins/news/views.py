"""The news page: all of a user's stories, and their feeds."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.importing.problems import listed
from stockmaniac.ledger.scope import Scope
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.parameters import number_in, posted
from stockmaniac.plugins.news import reading
from stockmaniac.plugins.news.forms import AddFeedForm, NameForm, OpmlForm
from stockmaniac.plugins.news.models import FETCHING, Subscription
from stockmaniac.plugins.news.opml import add_feeds, write_opml
from stockmaniac.plugins.news.stories import about, stories_of
from stockmaniac.plugins.news.subscribing import Found, subscribe, subscriptions_of, unsubscribe
from stockmaniac.updater.models import WorkItem


def list_stories(request: Request) -> HttpResponse:
    stories = stories_of(request.user)
    subject: object = None
    if (pk := number_in(request.GET, "feed")) is not None:
        subject = subscription = _subscription(request, pk)
        stories = stories.filter(feed=subscription.feed)
    if (pk := number_in(request.GET, "security")) is not None:
        subject = security = get_object_or_404(Scope.of(request.user).securities(), pk=pk)
        stories = about(stories, security)
    stories = reading.selected(request, stories)
    if request.method == "POST":
        return reading.press_button(request, stories)
    context = reading.list_context(request, stories) | {
        "news_subject": subject,
        "news_has_feeds": Subscription.objects.filter(user=request.user).exists,
    }
    return render(request, "news/index.html", context)


def show_story(request: Request, pk: int) -> HttpResponse:
    stories = stories_of(request.user).filter(pk=pk)
    story, back = get_object_or_404(stories), reverse("news:index", query=request.GET)
    if request.method == "POST":
        return reading.press_button(request, stories, back)
    context = reading.story_context(request, story) | {"news_back": back}
    return render(request, "news/story.html", context)


def list_feeds(request: Request) -> HttpResponse:
    is_upload = "upload" in request.POST
    adding = AddFeedForm(request.POST if request.method == "POST" and not is_upload else None)
    uploading = OpmlForm(request.POST, request.FILES) if is_upload else OpmlForm()
    found = adding.cleaned_data["url"] if adding.is_valid() else []
    if isinstance(found, Found):
        subscription, is_new = subscribe(request.user, found)
        text = _("You now follow “%s”.") if is_new else _("You already follow “%s”.")
        messages.success(request, text % subscription)
        return redirect(reverse("news:index", query={"feed": subscription.pk}))
    if uploading.is_valid():
        offers, problems = uploading.cleaned_data["file"]
        messages.success(request, add_feeds(request.user, offers))
        for problem in listed(problems):
            messages.warning(request, _("Left out: %s") % problem)
        return redirect("news:feeds")
    forms = {"news_adding": adding, "news_uploading": uploading, "news_offers": found}
    return render(request, "news/feeds.html", forms | _feed_table(request))


def edit_feed(request: Request, pk: int) -> HttpResponse:
    subscription = _subscription(request, pk)
    if "delete" in request.POST:
        messages.success(request, _("You no longer follow “%s”.") % subscription)
        unsubscribe(subscription)
        return redirect("news:feeds")
    form = NameForm(posted(request), initial={"name": subscription.name})
    if form.is_valid():
        subscription.name = form.cleaned_data["name"]
        subscription.save(update_fields=["name"])
        messages.success(request, _("Saved."))
        return redirect("news:feeds")
    work = WorkItem.objects.filter(kind=FETCHING, key=subscription.feed.work_key).first()
    context = {"news_subscription": subscription, "news_work": work, "form": form}
    return render(request, "news/feed.html", context)


def export_feeds(request: Request) -> HttpResponse:
    saving = content_disposition_header(as_attachment=True, filename="feeds.opml")
    return HttpResponse(
        write_opml(subscriptions_of(request.user)),
        "text/x-opml; charset=utf-8",
        headers={"Content-Disposition": saving},
    )


def _subscription(request: Request, pk: int) -> Subscription:
    return get_object_or_404(subscriptions_of(request.user), pk=pk)


def _feed_table(request: Request) -> dict[str, object]:
    by_name = sorted(subscriptions_of(request.user), key=lambda each: str(each).casefold())
    page = page_of(request, by_name)
    stories = stories_of(request.user).filter(feed__in=[each.feed for each in page], unread=True)
    unread = dict(stories.values_list("feed").annotate(Count("pk")))
    work = WorkItem.objects.filter(kind=FETCHING, key__in=[each.feed.work_key for each in page])
    states = {item.key: item for item in work}
    rows = [(each, unread.get(each.feed_id), states.get(each.feed.work_key)) for each in page]
    return {"page": page, "news_rows": rows}
