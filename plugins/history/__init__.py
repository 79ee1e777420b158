"""Every change to a book, and the way to undo it."""
