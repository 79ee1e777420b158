"""Prepares and upgrades the database before a command uses it, and grants restricted roles."""
