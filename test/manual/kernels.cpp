// The manual's kernels, and those that its host code takes for granted.
#include <algorithm>
#include <cmath>

#include "language-the-kernel-language-1.cpp"

namespace heat {

[[amr::kernel]] void ignite(amr::Out<double, 2> u, amr::Point<2> p, double t) {
  const auto [x, y] = p.position();
  u() = 0.001 / t * std::exp(-((x * x) + (y * y)) / (4 * t));
}

#include "refinement-tagging-1.cpp"

[[amr::sum]] double total(amr::In<double, 2> u, amr::Point<2> p) { return u() * p.volume(); }

}  // namespace heat

/// Of du/dt = -u.
[[amr::kernel]] void stage(amr::In<double, 2> old, amr::In<double, 2> u, amr::Out<double, 2> next, double weight,
                           double dt) {
  next() = (1 - weight) * old() + weight * (1 - dt) * u();
}

[[amr::kernel]] void absorb(amr::In<double, 2> u, amr::InOut<double, 2> psi, double dt) { psi() += dt * u(); }

[[amr::kernel]] void implicit_step(amr::In<double, 2> u, amr::Out<double, 2> out, double dt) {
  out() = u() - dt * (u(-1, 0) + u(1, 0) - 2 * u());
}

namespace templates {
#include "language-templates-1.cpp"
}

#include "boundaries-conditions-that-vary-along-the-boundary-1.cpp"
#include "interfaces-your-own-prolongation-and-restriction-1.cpp"
#include "language-red-black-sweeps-1.cpp"
#include "layers-a-tridiagonal-solve-1.cpp"
#include "layers-column-kernels-1.cpp"
#include "particles-particles-1.cpp"
#include "reductions-reductions-1.cpp"
#include "reductions-sums-1.cpp"
#include "stages-stages-1.cpp"
