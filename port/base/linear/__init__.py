"""Least squares to the last digit: factor, find the rank, refine."""
