"""The MPI ranks of a program, and its GPU."""

import sys
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from . import _arguments as check
from . import _core
from ._values import refusal


def rank() -> int:
    """This process's rank in the whole job, which is 0 without an MPI launcher."""
    return _core.rank()


def ranks() -> int:
    """The number of ranks in the whole job."""
    return _core.ranks()


def with_values_of_each_rank(body: Callable[[], object]) -> None:
    """Calls `body`, within which arguments and arrays may differ between ranks. All ranks call this together."""
    _core.with_values_of_each_rank(check.function(body, "with_values_of_each_rank: 'body'"))


def exit_with_error(message: str) -> NoReturn:
    """Ends the job with status 1. If all ranks call this with the same message, it is printed once."""
    if ranks() > 1:
        sys.stdout.flush()
        _core.exit_with_error(check.text(message, "exit_with_error: 'message'"))
    sys.exit(str(message))


def communicator_bits(communicator: Any) -> tuple[int, int] | None:
    """The MPI_Comm in a communicator of mpi4py's, and its size."""
    if communicator is None:
        return None
    mpi = sys.modules.get("mpi4py.MPI")
    if mpi is None or not isinstance(communicator, mpi.Comm):
        raise refusal("Mesh: 'communicator'", "a communicator of mpi4py's", communicator)
    if mpi._handleof(mpi.COMM_WORLD) != _core.world_handle():
        raise _core.Error("Mesh: 'communicator' is from mpi4py, which does not use the MPI that amrcc was built with")
    return mpi._handleof(communicator), mpi._sizeof(communicator)


class CudaCounters(NamedTuple):
    """What this process has asked of its GPU, of any kind, since it started."""

    launches: int
    allocations: int
    copies_to_device: int
    copies_to_host: int
    synchronizations: int
    bytes_to_host: int
    graphs_recorded: int
    graphs_replayed: int


def cuda_counters() -> CudaCounters:
    """The present counts."""
    return CudaCounters(*_core.cuda_counters())
