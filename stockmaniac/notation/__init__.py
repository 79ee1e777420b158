"""Numbers, days and currencies as people write and read them."""
