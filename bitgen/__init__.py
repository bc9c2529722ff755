"""A generator of bitsliced binary-field kernels.

The names in `__all__` are the public interface. Submodules are internal and may change.
"""

from bitgen.batches import Sliced
from bitgen.errors import InputError, Unavailable
from bitgen.field import Field
from bitgen.kernels import trace

__all__ = ["Field", "InputError", "Sliced", "Unavailable", "trace"]
