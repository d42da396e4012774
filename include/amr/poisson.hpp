// A multigrid solver for div(beta grad p) = f. Link amrcc::solver.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include <amr/orthomin.hpp>

namespace amr {

namespace detail {
template <int D>
class PoissonSolver;
}

enum class Smoother : std::uint8_t { jacobi, red_black };

/// The first four options mean the same as in `OrthominOptions`.
struct PoissonOptions {
  double tolerance = 1e-8;
  double absolute_tolerance = 0;
  int max_iterations = 100;
  int directions = 2;
  Smoother smoother = Smoother::jacobi;
  /// The number of smoothing sweeps before and after each coarse-grid correction. The default depends on the aspect
  /// ratio of the cells.
  std::optional<int> sweeps{};
  /// If no boundary is Dirichlet, subtracts from f the constant that makes the problem solvable.
  bool remove_mean = false;
};

/// Solves by Orthomin, preconditioned with a multigrid V-cycle. It keeps its work fields and coarse grids from one
/// solve to the next, and rebuilds them when the mesh or beta has changed. Fields of float are solved for in double,
/// and then rounded.
template <class T, int D>
class Poisson {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>, "Poisson takes fields of float or of double");

 public:
  using Faces = std::array<std::reference_wrapper<const Field<T, D>>, D>;

  explicit Poisson(const PoissonOptions& options = {});
  Poisson(Poisson&&) noexcept;
  Poisson& operator=(Poisson&&) noexcept;
  Poisson(const Poisson&) = delete;
  Poisson& operator=(const Poisson&) = delete;
  ~Poisson();

  /// Solves with beta = 1. The cell field `p` holds the initial guess and the boundary conditions. Throws if the solve
  /// does not converge.
  Convergence solve(Field<T, D>& p, const Field<T, D>& f);
  /// Takes beta as a cell field. Each face uses the harmonic mean of its two cells, and a cell with beta = 0 is solid.
  Convergence solve(Field<T, D>& p, const Field<T, D>& f, const Field<T, D>& beta);
  /// Takes beta as one face field for each axis, as in `{bx, by, bz}`. A cell is solid if beta is 0 on all its faces.
  Convergence solve(Field<T, D>& p, const Field<T, D>& f, const Faces& beta);

 private:
  std::unique_ptr<detail::PoissonSolver<D>> solver_;
};

extern template class Poisson<float, 2>;
extern template class Poisson<float, 3>;
extern template class Poisson<double, 2>;
extern template class Poisson<double, 3>;

}  // namespace amr
