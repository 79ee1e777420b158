from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command

from stockmaniac.accounts.models import User
from stockmaniac.market.rates import seed_rates
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.plugins.demo.household import fill_household

LOGIN = "demo"


class Command(BaseCommand):
    help = "Make the demo's data anew, so that it reaches today. `start --demo` calls this."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.DEMO:
            raise CommandError("This would erase real data. Use `start --demo`.")
        call_command("flush", interactive=False, verbosity=0)
        seed_rates()
        user = User.objects.add(LOGIN, LOGIN, admin=True)
        fill_household(user)
        for fill in DEMO_DATA:
            fill(user)
        self.stdout.write(f"This is the demo. Its user name and password are both: {LOGIN}")
