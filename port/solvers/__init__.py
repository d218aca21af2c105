"""The lecture's ways to solve least squares, and Newton's."""
