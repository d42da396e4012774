// A Plummer sphere of unit mass and radius, whose potential is -1 / sqrt(1 + r^2).
#include <algorithm>
#include <amr/kernel.hpp>
#include <array>
#include <cmath>

namespace solving {

inline double potential_at(const std::array<double, 3>& at) {
  return -1 / std::sqrt(1 + (at[0] * at[0]) + (at[1] * at[1]) + (at[2] * at[2]));
}

/// Within so many of its own cells along each axis.
[[amr::tag]] amr::Tag near_centre(amr::Point<3> p, int cells) {
  const auto [x, y, z] = p.position();
  return std::max({std::abs(x), std::abs(y), std::abs(z)}) < cells * p.spacing(0) ? amr::Tag::refine : amr::Tag::keep;
}

/// Times 4 pi.
[[amr::kernel]] void plummer_density(amr::Out<double, 3> f, amr::Point<3> p) {
  const double depth = -potential_at(p.position());
  f() = 3 * depth * depth * depth * depth * depth;
}

[[amr::boundary]] double plummer_potential(amr::Point<3> p, int axis) {
  std::array<double, 3> at = p.position();
  for (int each = 0; each < 3; ++each) at[each] = each == axis ? 64 : at[each];
  return potential_at(at);
}

/// Relative to the closed form.
[[amr::max]] double plummer_error(amr::In<double, 3> potential, amr::Point<3> p) {
  return std::abs((potential() / potential_at(p.position())) - 1);
}

}  // namespace solving
