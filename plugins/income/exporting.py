"""Savings plans, and which proposals were accepted or dismissed, in an export."""

from collections.abc import Iterator
from datetime import date
from itertools import product

from django.utils.translation import gettext_lazy as _

from stockmaniac.importing.exports import FORMAT
from stockmaniac.importing.parts import Incoming, Item, Outgoing, Part, item_of, values_of
from stockmaniac.ledger import proposals
from stockmaniac.ledger.models import Dismissal, Transaction
from stockmaniac.notation.currencies import is_currency
from stockmaniac.plugins.income.models import SavingsPlan

_TERMS = ("amount", "fee", "currency", "rhythm", "first", "last", "with_deposit")
_SUBJECTS = {"plan": ("savings_plan",), "dividend": ("portfolio", "security")}


def _write_plans(outgoing: Outgoing) -> Iterator[Item]:
    plans = SavingsPlan.objects.filter(owner=outgoing.owner, portfolio__deleted=False)
    return (item_of(each, "id", "portfolio", "security", *_TERMS) for each in plans.order_by("pk"))


def _read_plan(incoming: Incoming, item: Item) -> bool:
    values = values_of(SavingsPlan, item, *_TERMS)
    if not (is_currency(values["currency"]) and 0 <= (values["fee"] or 0) < values["amount"]):
        raise ValueError(item)
    values |= {f"{kind}_id": incoming.id_of(kind, item[kind]) for kind in ("portfolio", "security")}
    ids = incoming.ids["savings_plan"]
    plans = SavingsPlan.objects.filter(owner=incoming.owner, portfolio__deleted=False)
    for plan in plans.exclude(pk__in=list(ids.values())):
        is_itself = incoming.is_own and plan.pk == item["id"]
        if is_itself or all(getattr(plan, name) == value for name, value in values.items()):
            ids[item["id"]] = plan.pk
            return False
    incoming.edit.save(plan := SavingsPlan(**values))
    ids[item["id"]] = plan.pk
    return True


def _write_answers(outgoing: Outgoing) -> Iterator[Item]:
    """A mark is a hash of ids, so what it stands for is found by trying."""
    owner = outgoing.owner
    dismissed = Dismissal.objects.filter(owner=owner).values_list("key", flat=True)
    marks: list[tuple[str, int | None]] = [(k, None) for k in dismissed if proposals.is_mark(k)]
    marks += proposals.accepted(owner).values_list("fingerprint", "pk")
    booked = outgoing.scope.transactions().exclude(security=None)
    subjects: list[tuple[object, ...]] = [
        ("plan", pk) for pk in SavingsPlan.objects.filter(owner=owner).values_list("pk", flat=True)
    ]
    for portfolio, security in product(("portfolio", "to_portfolio"), ("security", "to_security")):
        pairs = booked.values_list(portfolio, security).distinct() if marks else ()
        subjects += [("dividend", *pair) for pair in pairs if all(pair)]
    for mark, transaction in marks:
        day = proposals.due_day(mark)
        if found := next((s for s in subjects if proposals.mark(day, *s) == mark), None):
            yield {"day": day, "about": found[0], "ids": found[1:], "booked_as": transaction}


def _read_answer(incoming: Incoming, item: Item) -> bool:
    ids = map(incoming.id_of, _SUBJECTS[item["about"]], item["ids"])
    mark = proposals.mark(date.fromisoformat(item["day"]), item["about"], *ids)
    if item["booked_as"] is None:
        return incoming.dismiss(mark)
    pk = incoming.id_of("transaction", item["booked_as"])
    transaction = Transaction.objects.get(owner=incoming.owner, pk=pk)
    if proposals.is_mark(transaction.fingerprint) or transaction.imported_from != FORMAT:
        return False
    transaction.fingerprint = mark
    incoming.edit.save(transaction)
    return True


PLANS = Part("savings_plans", _("Savings plans"), [SavingsPlan], _write_plans, _read_plan)
ANSWERS = Part("proposals", _("Accepted and dismissed proposals"), [], _write_answers, _read_answer)
