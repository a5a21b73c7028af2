"""Small things every part of the core uses."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Range = tuple[float, float]
EPSILON = float(np.finfo(float).eps)
HIGHEST = 1e300  # a height beyond this has overflowed
TINY = 1e-300  # keeps a divisor from zero
T = TypeVar("T")


class lazy(Generic[T]):
    """A cached property. Python 3.11's own holds one lock for all instances, so users would queue."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return value


def blocks(count: int, size: int) -> Iterator[slice]:
    """Slices that cover `count` items, so that work stays in the cache and memory stays bounded."""
    size = max(size, 1)
    return (slice(first, min(first + size, count)) for first in range(0, count, size))
