"""Deposits, withdrawals, interest, fees, taxes, exchanges and cash transfers."""
