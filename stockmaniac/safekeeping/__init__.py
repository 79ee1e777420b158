"""Keeping the data safe: backups, checks, and plain words for a failing disk or database."""
