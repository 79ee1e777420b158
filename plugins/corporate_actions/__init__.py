"""Splits, spin-offs, mergers, new symbols, and shares that move without a trade."""
