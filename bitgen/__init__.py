"""A generator of bitsliced binary-field kernels.

The names in `__all__` are the public interface. Submodules are internal and may change.
"""

from bitgen.errors import InputError, Unavailable

__all__ = ["InputError", "Unavailable"]
