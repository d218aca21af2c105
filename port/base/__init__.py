"""What R gives for free: its random stream, `round`, `seq` and least squares."""
