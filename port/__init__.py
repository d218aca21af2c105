"""Least squares by gradient descent, ported from R and proved against it.

The public names are listed in `__init__.pyi`. Each loads on first use, so that `lsqport --help`
and the pytest plugin do not wait for NumPy and pandas.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
