"""R values as Python ones and back, without loss."""
