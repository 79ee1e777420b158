"""A position's facts, lots and price chart."""
