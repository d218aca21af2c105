"""Linear models as R fits them, and what is asked of a fit afterwards."""
