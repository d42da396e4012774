// A crystal in an undercooled melt, between insulating walls. The equations are in model.hpp.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include <amr/kernel.hpp>

#include "dendrite/model.hpp"
#include "support/curvature.hpp"

namespace dendrite {

using In = amr::In<float, 2>;
using Out = amr::Out<float, 2>;
using Point = amr::Point<2>;

/// A round seed at the melting point.
[[amr::kernel]] void plant(Out phi, Out u, Point p, std::array<double, 2> centre, double radius, double undercooling) {
  const auto [x, y] = p.position();
  const double solid = std::tanh((radius - std::hypot(x - centre[0], y - centre[1])) / std::numbers::sqrt2);
  phi() = static_cast<float>(solid);
  u() = static_cast<float>(undercooling * (solid - 1) / 2);
}

[[amr::kernel]] void grow(In phi, In u, Out next_phi, Out next_u, Point p, Model model, std::uint32_t step) {
  const auto inverse_h2 = static_cast<float>(1 / (p.spacing(0) * p.spacing(0)));
  const State next = advance(phi, u, model, inverse_h2, random_at(p.index(0), p.index(1), step));
  next_phi() = next.phi;
  next_u() = next.u;
}

[[amr::tag]] amr::Tag curved(In phi, In u, float tolerance) {
  return std::max(support::tag_by_curvature(phi, tolerance), support::tag_by_curvature(u, tolerance));
}

/// The integral of u − φ/2, which the equations conserve.
[[amr::sum]] double total_heat(In phi, In u, Point p) { return (u() - 0.5 * phi()) * p.volume(); }

/// The greatest y in the solid, interpolated to φ = 0.
[[amr::max]] double highest_solid(In phi, Point p) {
  if (phi() < 0) return 0;
  const double beyond = phi(0, 1) < 0 ? phi() / (phi() - phi(0, 1)) : 0;
  return p.position()[1] + beyond * p.spacing(1);
}

}  // namespace dendrite
