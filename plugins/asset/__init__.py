"""Value against money paid in, over time, and the time tags that name parts of that time."""
