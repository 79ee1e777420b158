"""What the sources publish, stored once for everyone: listings, their prices, and rates."""
