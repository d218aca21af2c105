"""R's random number generator and its samplers, bit for bit."""
