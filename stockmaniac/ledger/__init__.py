"""A user's book. `writing` is the one way to change it, `reading` the one way to its figures."""
