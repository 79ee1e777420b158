"""The demo's alerts. The first check fills its inbox."""

from stockmaniac.accounts.models import User
from stockmaniac.expressions.watching import Watch
from stockmaniac.plugins.alerts.models import Alert


def fill_alerts(user: User) -> None:
    watch = Watch.of(user)

    def add(kind: str, symbol: str = "", note: str = "", **parameters: str) -> None:
        Alert.objects.create(
            owner=user,
            kind=kind,
            security_id=watch.security_named(symbol),
            parameters=parameters,
            note=note,
            written=watch.day,
        )

    def near(symbol: str, factor: float) -> str:
        return f"{watch.scene(watch.security_named(symbol) or 0).closes(1).item() * factor:.0f}"

    add("move", direction="either", percent="5")
    add("expression", "ALDW", condition="crosses_below(sma(50), sma(200))")
    add("limit", "RHWK", "Add to the position.", direction="below", limit=near("RHWK", 0.88))
    add("limit", "NVLM", "Take some profit.", direction="above", limit=near("NVLM", 0.98))
