"""The choices of the host interface. Wherever one of these enumerators is wanted, its name serves too."""

import enum

from . import _arguments as check


class Side(enum.IntEnum):
    """The two ends of an axis."""

    lower = 0
    upper = 1


class Device(enum.IntEnum):
    """Where the data live and the kernels run. `automatic` follows AMR_DEVICE, and otherwise takes a GPU if it can."""

    automatic = 0
    cpu = 1
    cuda = 2
    hip = 3
    openmp = 4


def device_name(device: Device | str) -> str:
    """The name of a device, as AMR_DEVICE spells it."""
    return check.choice(Device, device, "device_name: 'device'").name


class Transfer(enum.IntEnum):
    """The built-in prolongations. `limited` creates no new extrema, and integer fields always use `constant`."""

    high_order = 0
    linear = 1
    limited = 2
    constant = 3


class Smoother(enum.IntEnum):
    """The smoother of the multigrid cycle."""

    jacobi = 0
    red_black = 1


class Palette(enum.IntEnum):
    """The colours of a picture, which run from dark to light."""

    blue = 0
    warm = 1


class Centring(enum.IntEnum):
    """Where a field's values lie: `cell`, `node`, `face(axis)` or `edge(axis)`."""

    cell = 0
    node = 1
    face_0, face_1, face_2 = 2, 6, 10
    edge_0, edge_1, edge_2 = 3, 7, 11

    def is_nodal_along(self, axis: int) -> bool:
        """Whether the values lie on the sides of the cells along that axis."""
        return bool(self & 1) != (bool(self & 2) and self >> 2 == axis)


cell = Centring.cell
node = Centring.node


def face(axis: int) -> Centring:
    """The values lie on the faces that are normal to `axis`."""
    return Centring(4 * _checked_axis(axis, "face: 'axis'") + 2)


def edge(axis: int) -> Centring:
    """The values lie on the edges that are parallel to `axis`."""
    return Centring(4 * _checked_axis(axis, "edge: 'axis'") + 3)


def _checked_axis(axis: int, what: str) -> int:
    if not 0 <= check.integer(axis, what) <= 2:
        raise ValueError(f"{what} is {axis}, but must be 0, 1 or 2")
    return int(axis)
