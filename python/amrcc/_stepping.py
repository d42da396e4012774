"""Subcycling and chains."""

from collections.abc import Callable, Sequence

from . import _arguments as check
from . import _core
from ._field import Field, check_alike


def subcycle(state: Sequence[Field], time: float, dt: float, step: Callable[[float, float], object], *, ratio: int = 2,
             from_level: int = 0) -> None:
    """Advances the fields of `state` from `time` by `dt`, with a time step for each level.

    It calls `step(t, dt)` once for each level and substep, and the launches of each call act on that level alone. A
    level takes `ratio` steps, 2 or 4, for each of the next coarser one. Those up to `from_level` take one.
    """
    fields = check.instances(Field, state, "subcycle: 'state'")
    if not fields:
        raise ValueError("subcycle: 'state' is empty. List the fields that the step advances")
    _core.subcycle(fields[0].mesh._handle, [field._handle for field in fields], check.real(time, "subcycle: 'time'"),
                   check.real(dt, "subcycle: 'dt'"), check.function(step, "subcycle: 'step'"),
                   check.integer(ratio, "subcycle: 'ratio'"), check.integer(from_level, "subcycle: 'from_level'"))


def mark_stage(stage: Field, state: Field, share: float) -> None:
    """Tells `subcycle` that `stage` now holds `state` at the time `t + share * dt`. Outside it, this does nothing."""
    check_alike(check.instance(Field, stage, "mark_stage: 'stage'"), state, "mark_stage: 'state'")
    stage._handle.mark_stage(state._handle, check.real(share, "mark_stage: 'share'"))


def chain(body: Callable[[], object], *, cache_bytes: int = 0) -> None:
    """Calls `body` once. A GPU collects its launches, and replays them as one graph when they occur again."""
    _core.chain(check.function(body, "chain: 'body'"), check.size(cache_bytes, "chain: 'cache_bytes'"))
