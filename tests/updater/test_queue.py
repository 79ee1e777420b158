from datetime import timedelta

import pytest
from django.utils import timezone

from stockmaniac.updater import queue
from stockmaniac.updater.computing import compute, stop_computing
from stockmaniac.updater.models import WorkItem
from stockmaniac.updater.work import FetchError, Outcome, PostponedError, WorkKind

pytestmark = pytest.mark.usefixtures("db")
HOUR = timedelta(hours=1)


def planned(keys, run=lambda keys: {}, name="test", every=HOUR):
    kind = WorkKind(name, name, wanted=lambda: keys, run=run, every=every)
    queue.plan(kind)
    return kind


def done(kind):
    return [batch[0].key for batch in iter(lambda: queue.do_next(kind), [])]


def minutes_until_due():
    return round((WorkItem.objects.get().due - timezone.now()) / timedelta(minutes=1))


def test_what_is_no_longer_wanted_is_dropped_unless_a_user_asked_for_it():
    planned(["a", "b"])
    queue.schedule("test", ["c"], WorkItem.ASKED_FOR)
    assert done(planned(["a"])) == ["c", "a"]


def test_work_without_an_interval_is_done_once():
    assert [done(planned(["a"], every=None)) for _ in range(2)] == [["a"], []]


def test_failures_back_off_and_a_success_ends_that():
    outcome, pauses = Outcome(error="No."), []
    kind = planned(["a"], lambda keys: {"a": outcome})
    for step in range(12):
        outcome = Outcome() if step == 10 else Outcome(error="No.")
        queue.schedule("test", ["a"])
        done(kind)
        pauses.append(minutes_until_due())
    assert pauses == [1, 2, 4, 8, 16, 32, 64, 128, 256, 360, 60, 1]


def test_a_fault_in_the_code_is_logged_and_not_shown(caplog):
    done(planned(["a"], lambda keys: {}["secret"]))
    assert "secret" not in WorkItem.objects.get().last_error
    assert "KeyError: 'secret'" in caplog.text


def test_a_dead_workers_item_is_taken_again_and_its_late_word_is_ignored():
    kind = planned(["a"])
    stale = queue.claim(kind, "first")
    assert not queue.claim(kind, "second")
    WorkItem.objects.update(lease=timezone.now())
    assert done(kind) == ["a"]
    queue.do_claimed(planned(["a"], lambda keys: {"a": Outcome(error="Late.")}), stale)
    assert WorkItem.objects.get().last_error == ""


def test_what_is_scheduled_while_it_runs_is_done_again_afterwards():
    kind = planned(["a"])
    running = queue.claim(kind, "first")
    queue.schedule("test", ["a"])
    assert not queue.claim(kind, "second")
    queue.do_claimed(kind, running)
    assert done(kind) == ["a"]


def test_an_item_waits_until_another_has_succeeded():
    answers = [Outcome(), Outcome(waits_for=("other", "b"))]
    errors = [Outcome(), Outcome(error="No.")]
    kind = planned(["a"], lambda keys: {"a": answers.pop()})
    other = planned([], lambda keys: {"b": errors.pop()}, name="other")
    assert (done(kind), done(other), done(kind)) == (["a"], ["b"], [])
    queue.schedule("other", ["b"])
    assert (done(other), done(kind)) == (["b"], ["a"])


def test_what_succeeded_meanwhile_is_not_waited_for_or_done_again():
    other = planned(["b"], name="other")
    kind = planned(["a"], lambda keys: {"a": Outcome(waits_for=("other", "b"))})
    running = queue.claim(kind, "first")
    done(other)
    queue.do_claimed(kind, running)
    assert list(queue.ready().values_list("key", flat=True)) == ["a"]


def test_a_postponement_covers_its_source_and_no_other():
    def run(keys):
        if keys[0].startswith("slow:"):
            raise PostponedError("Later.", retry_at=timezone.now() + HOUR)
        raise FetchError("No.")

    assert done(planned(["slow:1", "slow:2", "swift:1"], run)) == ["slow:1", "swift:1"]
    waiting = WorkItem.objects.filter(note="Later.", failures=0, last_success=None)
    assert waiting.count() == 2


def test_a_computation_gives_its_result_or_exception_and_is_ended_if_it_hangs():
    from time import sleep

    assert compute(pow, 2, 10) == 1024
    with pytest.raises(ValueError, match="invalid literal"):
        compute(int, "x")
    with pytest.raises(TimeoutError):
        compute(sleep, 60, seconds=0.05)
    stop_computing()
