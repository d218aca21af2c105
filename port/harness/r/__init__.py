"""R in a process of its own."""
