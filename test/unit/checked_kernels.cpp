// Built with CHECKED, in a program whose other kernels are not.
#include <amr/kernel.hpp>
#include <array>
#include <cmath>

namespace unit {

// kernels.cpp has these too, and a source may include both headers.
using In = amr::In<double, 2>;
using Point = amr::Point<2>;
struct Layer {
  float top;
  int kind;
};

/// The point (5, 9) alone uses `offset` and `index`.
[[amr::sum]] [[amr::reach(1)]] double probe(In u, Point p, int offset, amr::Table<Layer> layers, int index) {
  const bool is_chosen = p.index(0) == 5 && p.index(1) == 9;
  return u.shifted(0, 1)(is_chosen ? offset : 0, 0) + layers[is_chosen ? index : 0].kind;
}

[[amr::kernel]] void root(In u, amr::Out<std::array<double, 2>, 2> v) { v()[1] = std::sqrt(u()); }

}  // namespace unit
