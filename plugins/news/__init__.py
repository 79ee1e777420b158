"""News: feeds, their items, and which of a user's securities each is about."""
