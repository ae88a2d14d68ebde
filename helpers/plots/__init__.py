"""The report's figures, one module for each part. They draw results and compute none."""
