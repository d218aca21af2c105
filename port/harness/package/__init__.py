"""Check a whole R package: its exports, its own calls, further inputs, and coverage."""
