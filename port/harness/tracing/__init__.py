"""What a watched run keeps, told alike for R and for Python."""
