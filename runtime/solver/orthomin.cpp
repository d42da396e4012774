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
  if (!apply) detail::fail("Orthomin: the operator is empty");
  iteration_->prepare(x, b);
  const Operator residual = [&](const Field<T, D>& guess, Field<T, D>& out) {
    Field<T, D>& image = iteration_->spare(1);
    apply(guess, image);
    combine<D>(out, b, image, 1, -1, 0);
  };
  const Operator copy = [](const Field<T, D>& in, Field<T, D>& out) { combine<D>(out, in, in, 1, 0, 0); };
  return iteration_->run(x, {.residual = residual,
                             .apply = apply,
                             .precondition = precondition ? precondition : copy,
                             .scale = iteration_->measure(x, residual).size,
                             .advice = "Allow more iterations or directions, or give a better preconditioner"});
}

template class Orthomin<double, 2>;
template class Orthomin<double, 3>;

}  // namespace amr
