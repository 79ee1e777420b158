"""Time the asset, performance and allocation pages, as they are and first after an edit."""

from benchmarks.bench import run_signed_in, send, time_with_edits

PAGES = {
    "assets": "/asset/",
    "assets by day, one portfolio": "/asset/?by=day&portfolio=1",
    "returns": "/performance/",
    "returns, same payments, 3 years": "/performance/?chart=payments&period=3y",
    "by position": "/performance/positions/",
    "by position, one year": "/performance/positions/?period=2019",
    "bridge": "/performance/bridge/",
    "bridge, a line opened": "/performance/bridge/?line=price_gain",
    "allocation": "/allocation/",
    "allocation with trades": "/allocation/?by=currency&period=1y",
    "assigning securities": "/allocation/assign/",
}


def time_pages(session, url):
    for year in range(2021, 2026):
        days = {"first": f"{year}-02-01", "last": f"{year}-09-30"}
        send(session, f"{url}/asset/tags/new/", "tag_form", name=f"Tag {year}", **days)
    for symbol in ("S0000", "S0001"):
        send(session, f"{url}/performance/benchmarks/", "benchmark_form", security=symbol)
    targets = f"{url}/allocation/targets/?by=currency"
    send(session, targets, "allocation_form", name_0="EUR", share_0="70")
    return time_with_edits(session, url, PAGES)


if __name__ == "__main__":
    run_signed_in(__doc__, time_pages)
