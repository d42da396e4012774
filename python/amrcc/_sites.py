"""Point sources and stations."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments as check
from . import _core
from ._field import Field, core_element, element_type
from ._mesh import Mesh
from ._values import DOUBLE, refusal


class Sources(check.NotCopied):
    """Adds amounts to fields at fixed positions, which are rows of (x, y) or (x, y, z)."""

    def __init__(self, mesh: Mesh, positions: ArrayLike) -> None:
        axes = check.instance(Mesh, mesh, "Sources: 'mesh'").dimensions
        rows = DOUBLE.encode(positions, "Sources: 'positions'", (None, axes))
        self._count = len(rows)
        self._handle = _core.Sources(mesh._handle, rows)

    def add(self, field: Field, amounts: ArrayLike) -> None:
        """Takes an amount for each position, and raises the integral of the field by it."""
        if check.instance(Field, field, "Sources.add: 'field'").dtype.kind != "f":
            raise refusal("Sources.add: 'field'", "a Field of real numbers", field)
        self._handle.add(field._handle, field._kind.element.encode(amounts, "Sources.add: 'amounts'", (self._count,)))


class Stations(check.NotCopied):
    """Records fields of one type at fixed positions, which are rows of (x, y) or (x, y, z)."""

    def __init__(self, mesh: Mesh, positions: ArrayLike, *, dtype: DTypeLike = None, components: int = 1) -> None:
        axes = check.instance(Mesh, mesh, "Stations: 'mesh'").dimensions
        rows = DOUBLE.encode(positions, "Stations: 'positions'", (None, axes))
        self._count = len(rows)
        self._element = element_type(dtype, components, "Stations")
        self._handle = _core.Stations(mesh._handle, rows, core_element(self._element))

    def record(self, field: Field) -> None:
        """Appends a row with the value that `field.at` would give at each position. It does not wait for a GPU."""
        if not isinstance(field, Field) or field._kind.element.layout is not self._element.layout:
            raise refusal("Stations.record: 'field'",
                          f"a Field of {self._element.name}, as the stations' 'dtype' and 'components' say", field)
        self._handle.record(field._handle)

    def take(self) -> NDArray[Any]:
        """The rows that were recorded since the last call: [row, station], and then the component."""
        values = np.frombuffer(self._handle.take(), self._element.dtype)
        return values.reshape(-1 if self._count else 0, self._count, *self._element.shape)
