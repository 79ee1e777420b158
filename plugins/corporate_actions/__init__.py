"""Splits, returns of capital, and shares that move without a trade."""
