"""Simulated campaigns and the sensitivity analysis, on the service's own core."""
