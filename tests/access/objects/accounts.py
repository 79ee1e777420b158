from tests.access.objects import supplies


@supplies("first_admin", anyones=True)
def guessed_token(spot):
    return {"token": "guess"}
