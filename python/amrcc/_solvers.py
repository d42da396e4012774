"""The linear solvers."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _arguments as check
from . import _core
from ._enumerations import Smoother
from ._field import Field, check_alike
from ._mesh import Mesh
from ._values import refusal

Operator = Callable[[Field, Field], object]


class Convergence(NamedTuple):
    """How a solve ended. The residual is the relative one."""

    iterations: int
    residual: float


class _Solver(check.NotCopied):
    """Keeps its work fields for as long as the mesh and the type of the unknown stay the same."""

    def __init__(self, tolerance: float, absolute_tolerance: float, max_iterations: int, directions: int) -> None:
        who = type(self).__name__
        self._options: dict[str, object] = {
            "tolerance": check.real(tolerance, f"{who}: 'tolerance'"),
            "absolute_tolerance": check.real(absolute_tolerance, f"{who}: 'absolute_tolerance'"),
            "max_iterations": check.integer(max_iterations, f"{who}: 'max_iterations'"),
            "directions": check.integer(directions, f"{who}: 'directions'")}
        self._serves: tuple[Mesh, np.dtype[Any]] | None = None
        self._solver: Any = None
        self._is_solving = False

    @contextlib.contextmanager
    def _solving_for(self, unknown: Field, make: Callable[[], object]) -> Iterator[Any]:
        if self._is_solving:
            raise _core.Error("solve: an operator has called the solver that it serves. Give it a solver of its own")
        if self._serves != (unknown.mesh, unknown.dtype):
            self._solver = make()
            self._serves = (unknown.mesh, unknown.dtype)
        try:
            self._is_solving = True
            yield self._solver
        finally:
            self._is_solving = False


class Poisson(_Solver):
    """Solves div(beta grad p) = f by multigrid. Make it once, since it keeps its work fields between solves.

    A solve ends when the residual falls to `tolerance` of that of a constant, or to `absolute_tolerance`. If no
    boundary is Dirichlet, `remove_mean` subtracts from f the constant that makes the problem solvable.
    """

    def __init__(self, *, tolerance: float = 1e-8, absolute_tolerance: float = 0, max_iterations: int = 100,
                 directions: int = 2, smoother: Smoother | str = Smoother.jacobi, sweeps: int | None = None,
                 remove_mean: bool = False) -> None:
        super().__init__(tolerance, absolute_tolerance, max_iterations, directions)
        self._options.update(smoother=check.choice(Smoother, smoother, "Poisson: 'smoother'"),
                             sweeps=check.optional(check.integer, sweeps, "Poisson: 'sweeps'"),
                             remove_mean=check.flag(remove_mean, "Poisson: 'remove_mean'"))

    def solve(self, p: Field, f: Field, beta: Field | Sequence[Field] | None = None) -> Convergence:
        """`p` holds the guess and the boundary conditions. `beta` is a cell field, or a face field for each axis."""
        if not isinstance(p, Field) or p.dtype.kind != "f" or p.components != 1:
            raise refusal("solve: 'p'", "a Field of float64 or float32", p)
        check_alike(p, f, "solve: 'f'")
        if not isinstance(beta, Field | Sequence | None):
            raise refusal("solve: 'beta'", "a cell Field, or a list with a face Field for each axis", beta)
        parts = [] if beta is None else [beta] if isinstance(beta, Field) else list(beta)
        if isinstance(beta, Sequence) and len(parts) != p.mesh.dimensions:
            raise ValueError(
                f"solve: 'beta' must have a face field for each of {p.mesh.dimensions} axes, but has {len(parts)}")
        handles = [check_alike(p, part, "solve: 'beta'")._handle for part in parts]
        with self._solving_for(p,
                               lambda: _core.Poisson(p.mesh._handle, p.dtype == np.float32, self._options)) as solver:
            return Convergence(*solver.solve(p._handle, f._handle, handles))


class Orthomin(_Solver):
    """Solves a linear system of your own, which need not be symmetric. Its options are those of `Poisson`."""

    def __init__(self, *, tolerance: float = 1e-8, absolute_tolerance: float = 0, max_iterations: int = 100,
                 directions: int = 2) -> None:
        super().__init__(tolerance, absolute_tolerance, max_iterations, directions)

    def solve(self, x: Field, b: Field, apply: Operator, precondition: Operator | None = None) -> Convergence:
        """Solves apply(x) = b. `x` holds the initial guess, and `precondition` approximates the inverse of `apply`.

        Each is called with two fields, which last only for that call, and must write all of the second from the first.
        """
        if not isinstance(x, Field) or x.dtype != np.float64 or x.components != 1:
            raise refusal("solve: 'x'", "a Field of float64", x)
        check_alike(x, b, "solve: 'b'")

        def on_handles(operator: Operator, what: str) -> Callable[[_core.Field, _core.Field], object]:
            check.function(operator, what)
            return lambda given, result: operator(x._lent(given), x._lent(result))

        operators = on_handles(apply, "solve: 'apply'"), check.optional(on_handles, precondition,
                                                                        "solve: 'precondition'")
        with self._solving_for(x, lambda: _core.Orthomin(x.mesh._handle, self._options)) as solver:
            return Convergence(*solver.solve(x._handle, b._handle, *operators))
