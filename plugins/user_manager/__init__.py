"""For admins: accounts, their grants, the defaults, and the log."""
