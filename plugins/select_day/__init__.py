"""Choosing the day that the main page shows."""
