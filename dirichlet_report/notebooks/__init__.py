"""Read notebooks, run them, number their equations, and store the results."""
