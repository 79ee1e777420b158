"""How the holdings divide, how far that is from the targets, and which trades would meet them."""
