from decimal import Decimal

from stockmaniac.categories.groupings import own_grouping, set_targets, set_weights
from stockmaniac.plugins.asset.models import TimeTag
from stockmaniac.plugins.performance.models import Benchmark
from tests.access.objects import supplies


@supplies("asset:tag")
def time_tag(spot):
    days = {"first": "2024-01-01", "last": "2024-02-01"}
    return {"pk": TimeTag.objects.create(owner=spot.user, name=spot.word, **days).pk}


@supplies(field="remove")
def benchmark(spot):
    return {"pk": Benchmark.objects.get_or_create(security=spot.security)[0].pk}


@supplies("allocation:grouping", field="by")
def grouping(spot):
    grouping = own_grouping(spot.user, spot.word)
    set_weights(grouping, spot.security, {spot.word: Decimal(1)})
    set_targets(grouping, {spot.word: Decimal(1)})
    return {"pk": grouping.pk}


@supplies("allocation:weights")
def weighted_security(spot):
    return {"pk": spot.security.pk}
