"""Background work: what is due, and the threads that do it."""
