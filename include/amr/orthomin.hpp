// A Krylov solver for a linear operator of your own. Link amrcc::solver.
#pragma once

#include <functional>
#include <memory>
#include <type_traits>

#include <amr/field.hpp>

namespace amr {

namespace detail {
template <int D>
class Iteration;
}

/// Residuals are measured as root mean squares over the volume. A solve ends as soon as either tolerance is met.
struct OrthominOptions {
  /// Relative to the residual of a constant solution: zero, or the best constant if a Dirichlet value is not zero.
  double tolerance = 1e-8;
  double absolute_tolerance = 0;
  int max_iterations = 100;
  /// The m of Orthomin(m): each new search direction is made orthogonal to this many earlier ones.
  int directions = 2;
};

struct Convergence {
  int iterations;
  double residual;  ///< the relative residual, as for `tolerance`, computed afresh from the solution
};

/// Solves a linear system, which need not be symmetric. It keeps its work fields from one solve to the next.
template <class T, int D>
class Orthomin {
  static_assert(std::is_same_v<T, double>, "Orthomin takes fields of double");

 public:
  /// An operator must write all of `out`. It must be linear in `in`, apart from the terms that come from the boundary
  /// conditions of `in`.
  using Operator = std::function<void(const Field<T, D>& in, Field<T, D>& out)>;

  explicit Orthomin(const OrthominOptions& options = {});
  Orthomin(Orthomin&&) noexcept;
  Orthomin& operator=(Orthomin&&) noexcept;
  Orthomin(const Orthomin&) = delete;
  Orthomin& operator=(const Orthomin&) = delete;
  ~Orthomin();

  /// Solves apply(x) = b for the cell field `x`, which holds the initial guess. Throws if that does not converge.
  /// `precondition` approximates the inverse of `apply`.
  Convergence solve(Field<T, D>& x, const Field<T, D>& b, const Operator& apply, const Operator& precondition = {});

 private:
  std::unique_ptr<detail::Iteration<D>> iteration_;
};

extern template class Orthomin<double, 2>;
extern template class Orthomin<double, 3>;

}  // namespace amr
