from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.plugins.income.demo import add_savings_plans

DEMO_DATA.add(add_savings_plans, plugin="income")
