"""Run a StockManiac command from a checkout."""

from stockmaniac.site.cli import main

if __name__ == "__main__":
    main()
