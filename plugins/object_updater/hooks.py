from stockmaniac.api.routes import API_ROUTES, RoutesIn
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.plugins.object_updater.demo import watch_a_coin

API_ROUTES.add(RoutesIn("stockmaniac.plugins.object_updater.api"), plugin="object_updater")
DEMO_DATA.add(watch_a_coin, plugin="object_updater")
