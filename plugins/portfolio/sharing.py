"""An owner lets another account into one portfolio, and either of them ends that."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.confirming import asks_password
from stockmaniac.accounts.middleware import Request
from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Portfolio, Share
from stockmaniac.ledger.scope import Scope, shares_with
from stockmaniac.pages.main import render_window
from stockmaniac.pages.parameters import posted
from stockmaniac.pages.place import Place


class ShareForm(forms.Form):
    # Typed, because a list would tell everyone who has an account.
    guest = forms.CharField(label=_("User name"), max_length=150)
    access = forms.ChoiceField(
        label=_("They may"), choices=[("read", _("Read")), ("write", _("Read and write"))]
    )

    def __init__(self, request: Request, portfolio: Portfolio) -> None:
        super().__init__(posted(request))
        self.portfolio = portfolio

    def clean_guest(self) -> User:
        name = self.cleaned_data["guest"]
        guest = User.objects.filter(username__iexact=name, is_active=True).first()
        if guest is None:
            raise forms.ValidationError(_("There is no account of this name."))
        if guest.pk == self.portfolio.owner_id:
            raise forms.ValidationError(_("This is your own account."))
        return guest

    def save(self) -> Share:
        return self.portfolio.shares.update_or_create(
            guest=self.cleaned_data["guest"],
            defaults={"may_write": self.cleaned_data["access"] == "write"},
        )[0]


@asks_password
def share_portfolio(request: Request, pk: int) -> HttpResponse:
    portfolio = get_object_or_404(Scope.of(request.user).portfolios(), pk=pk)
    place, form = Place.of(request), ShareForm(request, portfolio)
    shares = portfolio.shares.select_related("guest").order_by("guest__username")
    if "take_back" in request.POST:
        for share in shares:
            if share.guest.username == request.POST["take_back"]:
                share.delete()
                messages.success(request, _("%s no longer has access.") % share.guest)
    elif form.is_valid():
        messages.success(request, _("It is shared with %s.") % form.save().guest)
    else:
        return render_window(
            place, "portfolio/sharing.html", portfolio=portfolio, shares=shares, form=form
        )
    return redirect(request.get_full_path())


def leave_portfolio(request: Request, pk: int) -> HttpResponse:
    share = get_object_or_404(shares_with(request.user), portfolio=pk)
    if request.method != "POST":
        return render_window(Place.of(request), "portfolio/leave.html", portfolio=share.portfolio)
    share.delete()
    messages.success(request, _("You have left “%s”.") % share.portfolio)
    return redirect("main")
