"""Dated notes in Markdown on positions, portfolios and transactions."""
