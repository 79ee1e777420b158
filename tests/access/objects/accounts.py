from tests.access.objects import supplies


@supplies("first_admin", anyones=True)
def guessed_token(spot):
    return {"token": "guess"}


@supplies("user_manager:account", "user_manager:delete")
def account(spot):
    return {"pk": spot.user.pk}
