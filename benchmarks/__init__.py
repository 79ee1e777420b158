"""Timings, as ratios within one run. `python -m benchmarks.pages --help` says how."""
