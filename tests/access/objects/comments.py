from stockmaniac.documents.targets import Target
from stockmaniac.plugins.comments.keeping import add
from stockmaniac.plugins.comments.models import Comment
from tests.access.objects import supplies


@supplies("comments:change")
def comment(spot):
    order = Target.of("transaction", spot.portfolio.transactions.filter(kind="buy").first().pk)
    position = Target.of("position", spot.portfolio.pk, spot.security.pk)
    for target in (order, Target.of("portfolio", spot.portfolio.pk), position):
        add(spot.book.scope, target, spot.user.today, spot.word)
    return {"pk": Comment.objects.latest("pk").pk}
