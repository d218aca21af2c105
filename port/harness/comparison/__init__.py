"""Compare an R value with a Python one: their structure, their cells, and any likely cause."""
