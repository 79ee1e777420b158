from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.expressions.checking import EXAMPLES
from stockmaniac.expressions.formulas import Formula, usable
from stockmaniac.expressions.models import NamedExpression
from stockmaniac.expressions.naming import delete_expression
from stockmaniac.expressions.vocabulary import NAMES, WINDOWS
from stockmaniac.expressions.watching import Watch
from stockmaniac.pages.parameters import posted
from stockmaniac.plugins.expressions.forms import ExpressionForm

MOST_PREVIEWED = 6


def edit_expression(request: Request, pk: int | None = None) -> HttpResponse:
    """The list, with the form for one of them or for a new one."""
    user = request.user
    expression = (
        NamedExpression(owner=user, in_positions=True)
        if pk is None
        else get_object_or_404(NamedExpression, owner=user, pk=pk)
    )
    if expression.pk and "delete" in request.POST:
        return _delete(request, expression)
    watch = Watch.of(user)
    form = ExpressionForm(watch, expression, posted(request))
    if form.is_valid() and "preview" not in request.POST and form.save():
        messages.success(request, _("Saved."))
        return redirect("expressions:index")
    tried = form.text_field.formula if form.is_bound else usable(expression.text, watch.definitions)
    listed = [(each, usable(each.text, watch.definitions)) for each in watch.expressions]
    context = {
        "form": form,
        "expressions_list": [(each, found.shown() if found else "") for each, found in listed],
        "expressions_preview": _preview(watch, tried) if tried else None,
        "expressions_names": NAMES.permitted(user.permitted),
        "expressions_functions": _functions(),
    }
    return render(request, "expressions/index.html", context)


def _delete(request: Request, expression: NamedExpression) -> HttpResponse:
    try:
        delete_expression(expression)
        messages.success(request, _("Deleted."))
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect("expressions:index")


def _preview(watch: Watch, formula: Formula) -> list[tuple[str, str]]:
    """The value for some securities, held ones first."""
    first = sorted(watch.securities, key=lambda pk: pk not in watch.held)[:MOST_PREVIEWED]
    scenes = map(watch.scene, first)
    return [(scene.security.name, formula.in_words(formula.value(scene))) for scene in scenes]


def _functions() -> list[tuple[str, str]]:
    return [
        *((EXAMPLES[name], str(window.meaning)) for name, window in WINDOWS.items()),
        ("crosses_above(a, b)", _("a is above b, and was not at the close before")),
        ("crosses_below(a, b)", _("The same, downward")),
        ("min(a, b), max(a, b)", _("The smaller, or the larger")),
        ("abs(a)", _("Without its sign")),
        (EXAMPLES["price"], _("The price of another of your securities")),
        ('change(20, "SPY")', _("Any window of another security")),
    ]
