// Solves div(beta grad p) = f. Link amrcc::solver.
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

/// The first four are those of `OrthominOptions`.
struct PoissonOptions {
  double tolerance = 1e-8;
  double absolute_tolerance = 0;
  int max_iterations = 100;
  int directions = 2;
  Smoother smoother = Smoother::jacobi;
  std::optional<int> sweeps{};  ///< before and after each coarser grid; by default chosen from the spacings
  bool remove_mean = false;     ///< where no boundary is Dirichlet, solves for the nearest f that has a solution
};

/// Orthomin with a multigrid V-cycle. It keeps its work fields and coarser grids from one solve to the next, and renews
/// them when the mesh or beta has changed.
template <class T, int D>
class Poisson {
  static_assert(std::is_same_v<T, double>, "the solvers take fields of double");

 public:
  using Faces = std::array<std::reference_wrapper<const Field<T, D>>, D>;

  explicit Poisson(const PoissonOptions& options = {});
  Poisson(Poisson&&) noexcept;
  Poisson& operator=(Poisson&&) noexcept;
  Poisson(const Poisson&) = delete;
  Poisson& operator=(const Poisson&) = delete;
  ~Poisson();

  /// Improves the cell field `p`, whose boundaries are the boundary conditions, or throws. Here beta is 1.
  Convergence solve(Field<T, D>& p, const Field<T, D>& f);
  /// A face has the harmonic mean of its two cells, and a cell with 0 is solid.
  Convergence solve(Field<T, D>& p, const Field<T, D>& f, const Field<T, D>& beta);
  /// A field on the faces of each axis, as in `{bx, by, bz}`. A cell is solid if all its faces have 0.
  Convergence solve(Field<T, D>& p, const Field<T, D>& f, const Faces& beta);

 private:
  std::unique_ptr<detail::PoissonSolver<D>> solver_;
};

extern template class Poisson<double, 2>;
extern template class Poisson<double, 3>;

}  // namespace amr
