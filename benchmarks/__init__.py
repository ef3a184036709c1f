"""Speed and memory targets, as ratios measured in one run: `python -m benchmarks`."""
