"""What every public class has in common."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

import numpy as np


def _same(first: Any, second: Any) -> bool:
    """Compares arrays as wholes. NaN, which marks a ray that met nothing, is the same as NaN."""
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        try:
            return np.array_equal(first, second, equal_nan=True)
        except TypeError:  # The other holds no numbers.
            return False
    if isinstance(first, (tuple, list)) and isinstance(second, (tuple, list)):
        return len(first) == len(second) and all(map(_same, first, second))
    return bool(first == second)


def _same_fields(self: Any, other: Any) -> Any:
    if other.__class__ is not self.__class__:
        return NotImplemented
    return all(_same(getattr(self, it.name), getattr(other, it.name)) for it in fields(self))


def _same_items(self: Any, other: object) -> Any:
    return _same(self, other) if isinstance(other, tuple) else NotImplemented


def publish(items: Iterable[Any]) -> None:
    """Keeps private modules out of tracebacks and pickles, and lets `==` work on arrays."""
    for item in items:
        if not getattr(item, "__module__", "").startswith("instep._"):
            continue
        item.__module__ = "instep"
        if hasattr(item, "__dataclass_fields__"):
            item.__eq__ = _same_fields
        elif hasattr(item, "_fields"):
            item.__eq__, item.__ne__ = _same_items, object.__ne__
