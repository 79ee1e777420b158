"""How the quotes, rates and feeds of a user stand, and new prices for an open main page."""
