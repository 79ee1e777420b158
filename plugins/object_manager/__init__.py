"""A user's securities, own prices and own rates."""
