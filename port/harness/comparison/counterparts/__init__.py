"""R's models and tests, and the Python objects that stand for them.

`registry` turns a Python object into fields under R's names. Each other module has the usual
counterparts of one family of R's classes, and what must be settled before they can be compared.
"""

from port.harness.comparison.counterparts import components, models, optimisers, significance

__all__ = ["components", "models", "optimisers", "significance"]
