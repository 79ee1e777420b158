"""Buying and selling, and opening balances."""
