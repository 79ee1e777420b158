"""The plugins that come with StockManiac, one Django app each."""
