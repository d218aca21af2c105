"""What base R gives for free: `round`, `seq`, `factor`, and the formatting of numbers."""
