"""Ways to take a run away."""
