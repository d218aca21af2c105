"""R values as Python ones and back, without loss. `kinds.py` lists the kinds of value."""
