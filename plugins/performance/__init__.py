"""Returns and risk, benchmarks, what each position added, and the bridge from start to end."""
