"""The Python side of a check. What runs in the port's own interpreter is in `worker`."""
