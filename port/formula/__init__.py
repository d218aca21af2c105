"""R formulas: read, evaluate, and expand into a model matrix."""
