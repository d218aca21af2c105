"""A worker process, its confinement, and its copy of the project."""
