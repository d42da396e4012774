#include <cmath>
#include <limits>

#include <amr/orthomin.hpp>

#include "fail.hpp"
#include "solver/iteration.hpp"
#include "vectors.amr.hpp"

namespace amr {

template <class T, int D>
Orthomin<T, D>::Orthomin(const OrthominOptions& options)
    : iteration_(std::make_unique<detail::Iteration<D>>("Orthomin", options)) {}
template <class T, int D>
Orthomin<T, D>::Orthomin(Orthomin&&) noexcept = default;
template <class T, int D>
Orthomin<T, D>& Orthomin<T, D>::operator=(Orthomin&&) noexcept = default;
template <class T, int D>
Orthomin<T, D>::~Orthomin() = default;

template <class T, int D>
Convergence Orthomin<T, D>::solve(Field<T, D>& x, const Field<T, D>& b, const Operator& apply,
                                  const Operator& precondition) {
  using detail::vectors::combine;
  if (!iteration_) detail::fail("a solver was used after it was moved from");
  detail::refuse_in_subcycle("Orthomin::solve");
  if (!apply) detail::fail("Orthomin: the operator is empty");
  iteration_->prepare(x, b);
  const auto residual_for = [&](const Field<T, D>& wanted) -> Operator {
    return [&](const Field<T, D>& guess, Field<T, D>& out) {
      Field<T, D>& image = iteration_->spare(1);
      apply(guess, image);
      combine<D>(out, wanted, image, 1, -1, 0);
    };
  };
  const Operator copy = [](const Field<T, D>& in, Field<T, D>& out) { combine<D>(out, in, in, 1, 0, 0); };
  const auto iterate = [&](Field<T, D>& y, const Field<T, D>& wanted, double scale) {
    return iteration_->run(y, {.residual = residual_for(wanted),
                               .apply = apply,
                               .precondition = precondition ? precondition : copy,
                               .scale = scale,
                               .advice = "Allow more iterations or directions, or give a better preconditioner"});
  };
  const auto scale = iteration_->measure(x, residual_for(b));
  if (iteration_->is_normal(x, scale)) return iterate(x, b, scale.size);
  // Where a constant solves the equations, all that is left of them is the operator's rounding.
  const double rounding = std::isfinite(scale.size) ? 4 * std::numeric_limits<double>::epsilon() * scale.size : 0;
  return iteration_->solve_normalised(x, b, residual_for(b), apply, rounding,
                                      [&](Field<T, D>& y, const Field<T, D>& c) {
                                        return iterate(y, c, iteration_->measure(y, residual_for(c)).size);
                                      });
}

template class Orthomin<double, 2>;
template class Orthomin<double, 3>;

}  // namespace amr
