"""Files that users keep with their records."""
