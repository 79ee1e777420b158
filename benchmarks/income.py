"""Time the income, gains and history pages, as they are and first after an edit."""

from functools import partial

from benchmarks.bench import milliseconds, run_signed_in, send, time_with_edits

PAGES = {
    "income": "/income/",
    "income, one year": "/income/?period=2019",
    "calendar": "/income/forecast/",
    "to book": "/income/proposals/",
    "savings plans": "/income/plans/",
    "gains": "/gains/",
    "gains, all years": "/gains/?period=all",
    "gains, print view": "/gains/print/?period=2019",
    "corporate actions": "/corporate_actions/?position=1-1",
    "history": "/history/",
    "history, the import": "/history/1/?page=100",
}


def time_pages(session, url):
    times = {
        name: milliseconds(partial(send, session, f"{url}/history/{changeset}/", "undo"))
        for changeset, name in enumerate(("undoing the import", "undoing that"), 1)
    }
    plan = {"portfolio": 1, "security": 1, "amount": 50, "currency": "EUR", "rhythm": "1m"}
    send(session, f"{url}/income/plans/", "plan", first="2020-01-15", **plan)
    return times | time_with_edits(session, url, PAGES)


if __name__ == "__main__":
    run_signed_in(__doc__, time_pages)
