// Solves linear equations on a mesh. Link amrcc::solver.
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

/// Residuals are root mean squares over the volume. A solve ends once either tolerance is met.
struct OrthominOptions {
  double tolerance = 1e-8;  ///< as a share of the residual that a constant would have
  double absolute_tolerance = 0;
  int max_iterations = 100;
  int directions = 2;  ///< the m of Orthomin(m): each new direction is made orthogonal to that many before it
};

struct Convergence {
  int iterations;
  double residual;  ///< computed anew from the solution, and relative as `tolerance` is
};

/// It keeps its work fields from one solve to the next.
template <class T, int D>
class Orthomin {
  static_assert(std::is_same_v<T, double>, "the solvers take fields of double");

 public:
  /// Writes all of `out`, and is linear in `in` apart from what its boundaries add.
  using Operator = std::function<void(const Field<T, D>& in, Field<T, D>& out)>;

  explicit Orthomin(const OrthominOptions& options = {});
  Orthomin(Orthomin&&) noexcept;
  Orthomin& operator=(Orthomin&&) noexcept;
  Orthomin(const Orthomin&) = delete;
  Orthomin& operator=(const Orthomin&) = delete;
  ~Orthomin();

  /// Improves the cell field `x` until `apply` turns it into `b`, or throws. `precondition` roughly undoes `apply`.
  Convergence solve(Field<T, D>& x, const Field<T, D>& b, const Operator& apply, const Operator& precondition = {});

 private:
  std::unique_ptr<detail::Iteration<D>> iteration_;
};

extern template class Orthomin<double, 2>;
extern template class Orthomin<double, 3>;

}  // namespace amr
