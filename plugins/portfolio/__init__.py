"""The portfolios, their figures and their positions: the body of the main page."""
