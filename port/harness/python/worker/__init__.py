"""The code that runs beside a port."""
