#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <numbers>
#include <numeric>

#include <amr/kernel.hpp>

#include "helpers.hpp"

namespace on_gpu {

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;
using Point = amr::Point<2>;
using Results = std::array<double, 16>;

/// Each component needs something else to be on the device. None calls a function that may round otherwise there.
[[amr::kernel]] void ordinary(In u, amr::Out<Results, 2> v, Point p) {
  using namespace helpers;
  const int k = p.index(0) % 3;
  const Vector sum = Vector(u(), 1) + Vector(2, u(1, 0));
  double around = 0;
  for (const int offset : offsets) around += weight(offset + 1) * u(0, offset);
  static constexpr std::array local{2.5, 3.5, 4.5};
  std::array<int, 3> copied{};
  const std::array source{k, p.index(1) % 2, 1};
  std::copy(source.begin(), source.end(), copied.begin());

  v() = {weights[k],
         around,
         std::min(u(), limit),
         std::min(4 * u(), std::numbers::pi),
         merely_const[k % 2],
         computed * computed_table[k],
         pair_of<float>[k % 2] + pair_of<double>[k % 2],
         cube(u()) + weighted(k),
         sum.scaled(k),
         static_cast<double>(sum),
         Vector::scales[k] + sum.scales[2 - k],
         power<3>(u()),
         local[k] + (Version{1, k} < Version{1, 1} ? 8 : 0),
         copied == std::array{2, 1, 1} ? 1.0 : 2.0,
         1.0 * std::gcd(p.index(0), 12) + std::countr_zero(static_cast<unsigned>(p.index(1))),
         u.along(k % 2, offsets[k])};
}

[[amr::kernel]] void mathematics(In u, amr::Out<std::array<double, 3>, 2> v) {
  v() = {std::exp(u()) + std::log(u() + 1), std::hypot(u(), 2, u(1, 0)), std::pow(std::tanh(u()), 1.5) + std::cos(u())};
}

[[amr::kernel]] void smooth(In u, Out v) { v() = (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1)) / 4; }
[[amr::sum]] double total(In u, Point p) { return u() * p.volume(); }

[[amr::kernel]] void elevate(amr::InOut<double, 2> u, double height) { u() += height; }
[[amr::kernel]] void lift(amr::InOut<double, 2> u, amr::Table<double> heights) { u() += heights[heights.size() - 1]; }

/// Too large for the parameters of a launch.
using Long = std::array<double, 5000>;
struct alignas(32) Aligned {
  char tag;
};

[[amr::sum]] double looked_up(Point p, char first, Aligned second, const Long& table) {
  return first + second.tag + table[(97 * p.index(0) + p.index(1)) % table.size()];
}

[[amr::max]] double extended(In u) { return static_cast<double>(u() / 3.0L); }

[[amr::max]] double checked(In u) {
  if (u() < 0) std::abort();
  return u();
}

}  // namespace on_gpu
