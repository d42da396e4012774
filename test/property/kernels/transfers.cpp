// A user's own copies between levels.
#include <amr/kernel.hpp>

#include "elements.hpp"
#include "formulae.hpp"

namespace transfers {

using amr::Child;
using amr::In;
using elements::Doubles;

[[amr::prolong]] double lopsided_prolong_2d(In<double, 2> coarse, Child<2> child) {
  return formulae::lopsided_prolong<2>(coarse, child.side(0), child.side(1));
}
[[amr::restrict]] double lopsided_restrict_2d(In<double, 2> fine) { return formulae::lopsided_restrict<2>(fine); }

[[amr::prolong]] float lopsided_prolong_3d(In<float, 3> coarse, Child<3> child) {
  return formulae::lopsided_prolong<3>(coarse, child.side(0), child.side(2));
}
[[amr::restrict]] float lopsided_restrict_3d(In<float, 3> fine) { return formulae::lopsided_restrict<3>(fine); }

[[amr::prolong]] int greater_neighbour(In<int, 2> coarse) { return formulae::greater_neighbour(coarse); }
[[amr::restrict]] int greater_child(In<int, 2> fine) { return formulae::greater_child(fine); }

[[amr::prolong]] Doubles crossed_prolong(In<Doubles, 2> coarse, Child<2> child) {
  return formulae::crossed_prolong(coarse, child.side(1));
}
[[amr::restrict]] Doubles crossed_restrict(In<Doubles, 2> fine) { return formulae::crossed_restrict(fine); }

}  // namespace transfers
