"""A made-up household, for `start --demo`."""
