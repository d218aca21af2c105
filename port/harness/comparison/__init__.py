"""Where two results first part, and why."""
