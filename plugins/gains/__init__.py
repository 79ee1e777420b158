"""Realised gains, lot by lot, for a tax year."""
