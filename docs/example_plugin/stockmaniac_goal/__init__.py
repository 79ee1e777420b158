"""How far the portfolios are from a savings goal."""
