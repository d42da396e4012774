#include <algorithm>
#include <amr/kernel.hpp>
#include <array>
#include <cmath>
#include <cstdint>

namespace unit {

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;
using InOut = amr::InOut<double, 2>;
using Point = amr::Point<2>;
using Pair = std::array<float, 2>;

[[amr::kernel]] void ramp(Out u, Point p, double offset) { u() = p.position()[0] + offset; }

[[amr::kernel]] void add(InOut u, double amount) { u() += amount; }

[[amr::kernel]] void average(In u, Out v) { v() = (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1)) / 4; }

[[amr::kernel]] void divide(In dividend, In divisor, Out quotient, InOut launches) {
  quotient() = dividend() / divisor();
  launches() += 1;
}

[[amr::sum]] double total(In u) { return u(); }
[[amr::min]] double least(In u) { return u(); }
[[amr::max]] double greatest(In u) { return u(); }

[[amr::sum]] Pair total_pair(amr::In<Pair, 2> u) { return u(); }
[[amr::min]] Pair least_pair(amr::In<Pair, 2> u) { return u(); }
[[amr::max]] Pair greatest_pair(amr::In<Pair, 2> u) { return u(); }

[[amr::sum]] std::int64_t repeat_int64(Point /*p*/, std::int64_t term) { return term; }
[[amr::sum]] std::int32_t repeat_int32(Point /*p*/, std::int32_t term) { return term; }

[[amr::max]] double square_minus(In u, double amount) { return (u() * u()) - amount; }

// Vector and scalar versions of the library's functions differ in their last bits, so these would betray a split of
// the loops that depends on the threads.
[[amr::kernel]] void stir(In u, InOut v, Point p) { v() = std::sin(v() + (3 * u(2, -1)) + (40 * p.position()[1])); }

[[amr::sum]] float smoulder(amr::In<float, 3> u, amr::Out<float, 3> v) {
  const float heat = std::exp(-u(1, 0, -1) * u(0, -2, 0)) - u(0, 0, 1);
  v() = heat / 2;
  return heat;
}

[[amr::tag]] amr::Tag extreme(In u, double limit) { return u(1, 1) > limit ? amr::Tag::refine : amr::Tag::coarsen; }

struct Layer {
  float top;
  int kind;
};

[[amr::kernel]] void stratify(Out u, Point p, amr::Table<double> profile, const amr::Table<Layer>& layers) {
  int kind = 0;
  for (const Layer& layer : layers)
    if (p.position()[1] < layer.top) kind = layer.kind;
  u() = profile[p.index(1) % profile.size()] + kind;
}

inline double relaxed(In u, In f) { return (u() + u(-1, 0) + 2 * u(1, 0) + u(0, -1) + u(2, 1) + f(1, 1)) / 8; }

[[amr::red_black]] double relax(In u, In f, InOut visits) {
  visits() += 1;
  return relaxed(u, f);
}

[[amr::kernel]] void relax_colour(In u, In f, Out next, Point p, int colour) {
  next() = ((p.index(0) + p.index(1)) & 1) == colour ? relaxed(u, f) : u();
}

/// Linear in space, so that every transfer is exact away from a boundary's ends.
[[amr::boundary]] double slope(Point p, amr::Centring centring, double scale) {
  const auto [x, y] = p.position(centring);
  return scale * (1 + x + (2 * y));
}

[[amr::boundary]] float slope_3d(amr::Point<3> p, amr::Centring centring) {
  const auto [x, y, z] = p.position(centring);
  return static_cast<float>(x + (2 * y) + (4 * z));
}

[[amr::boundary]] double outflow(In u, double courant) { return u() - (courant * (u() - u(-1, 0))); }

[[amr::kernel]] void fetch(In u, Out v, int dx, int dy) { v() = u(std::clamp(dx, -2, 2), std::clamp(dy, -2, 2)); }

// These two forget no value that they read, and stay bounded.
template <class T, int D>
[[amr::kernel]] void lean(amr::In<T, D> u, amr::Out<T, D> v) {
  T sum = u();
  for (int axis = 0; axis < D; ++axis) sum += u.along(axis, 1) - (u.along(axis, -1) / 2);
  v() = sum - std::rint(sum);
}
template void lean(In, Out);
template void lean(amr::In<float, 3>, amr::Out<float, 3>);

template <class T, int D>
[[amr::kernel]] void twist(amr::In<T, D> u, amr::InOut<T, D> v) {
  const T sum = v() + u.shifted_along(0, 1).along(D - 1, -1) - u.shifted_along(1, 1).along(D - 1, 1);
  v() = sum - std::rint(sum);
}
template void twist(In, InOut);
template void twist(amr::In<float, 3>, amr::InOut<float, 3>);

[[amr::prolong]] double parent(In coarse) { return coarse(); }
[[amr::restrict]] double upper_child(In fine) { return fine(1, 0); }

}  // namespace unit
