"""Dividends and interest: received, expected and still to be booked. And savings plans."""
