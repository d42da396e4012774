#include <cmath>

#include <amr/kernel.hpp>

#include "seven_point.hpp"

namespace bench {

template <class T>
[[amr::kernel]] void scramble(amr::Out<T, 3> u, amr::Point<3> p) {
  u() = static_cast<T>(rough_start(p.index(0), p.index(1), p.index(2)));
}
template void scramble(amr::Out<float, 3>, amr::Point<3>);
template void scramble(amr::Out<double, 3>, amr::Point<3>);

template <class T>
[[amr::kernel]] void diffuse(amr::In<T, 3> u, amr::Out<T, 3> next) {
  next() = seven_point(u);
}
template void diffuse(amr::In<float, 3>, amr::Out<float, 3>);
template void diffuse(amr::In<double, 3>, amr::Out<double, 3>);

/// Refines a spherical shell, which has more coarse-fine interfaces for its volume than most meshes. It repeats along
/// x.
[[amr::tag]] amr::Tag near_shell(amr::Point<3> p, double centre) {
  const auto [x, y, z] = p.position();
  const double across = x - centre - std::rint(x - centre);
  const double squared = across * across + (y - 0.5) * (y - 0.5) + (z - 0.5) * (z - 0.5);
  return squared > 0.27 * 0.27 && squared < 0.33 * 0.33 ? amr::Tag::refine : amr::Tag::coarsen;
}

}  // namespace bench
