"""Bring files in: drop them, check the preview, and book them as one change."""
