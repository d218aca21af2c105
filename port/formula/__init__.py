"""R's formulas, in one direction: syntax, terms, the model frame, and then the model matrix."""
