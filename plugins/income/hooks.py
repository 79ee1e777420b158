from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.plugins.income.demo import add_savings_plans
from stockmaniac.plugins.income.exporting import ANSWERS, PLANS

DEMO_DATA.add(add_savings_plans, plugin="income")
EXPORT_PARTS.add(PLANS, plugin="income")
EXPORT_PARTS.add(ANSWERS, plugin="income")
