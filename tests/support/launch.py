"""`python -m tests.support.launch PORT CMD...` is `stockmaniac CMD...` with a stand-in market."""

import os
import sys

from tests.support.market import detour_yfinance

if __name__ == "__main__":
    port = int(sys.argv.pop(1))
    os.environ["STOCKMANIAC_ALLOW_PRIVATE_URLS"] = "on"
    os.environ["STOCKMANIAC_ECB_URL"] = f"http://127.0.0.1:{port}/"
    os.environ["STOCKMANIAC_HEADLINES_URL"] = f"http://127.0.0.1:{port}/headline"
    if not os.environ.get("DATABASE_URL"):
        # `./run` would not have installed it, and yfinance loads it if it is there.
        sys.modules["psycopg"] = None
    detour_yfinance(port)

    from stockmaniac.site.cli import main

    main()
