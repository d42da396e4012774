// RUN: %generate && FileCheck "%s" --match-full-lines < "%t/helpers.amr.hpp"
#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <tuple>
#include <utility>

#include <amr/kernel.hpp>

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;

double ahead(const In& u, int k = 2) { return u(k, 0); }
double slope(In u) { return ahead(u.shifted(0, -1)) - ahead(u, -1); }

// CHECK: // through_helpers
// CHECK-NEXT: //   u: reads x -1..2, y -1..0, with diagonals
// CHECK-NEXT: //   idle: unused
// CHECK-NEXT: //   v: writes the point
[[amr::kernel]] void through_helpers(In u, In idle, Out v) { v() = slope(u); }

// CHECK: // each_its_own
// CHECK-NEXT: //   a: reads x 0..2
// CHECK-NEXT: //   b: reads x -3..0
[[amr::kernel]] void each_its_own(In a, In b, Out v) { v() = ahead(a) + ahead(b, -3); }

// CHECK: // lambdas
// CHECK-NEXT: //   u: reads x 0..1, y 0..3
[[amr::kernel]] void lambdas(In u, Out v) {
  int k = 1;
  const auto by_value = [=](auto axis) { return u.along(axis, k); };
  const auto by_reference = [&] { return u(0, k); };
  k = 3;
  v() = by_value(0) + by_reference();
}

struct Base {
  int step = 1;
};
struct Pair : Base {
  Pair(In first, const In& second) : a(first), b(second) { step += 1; }
  double operator()(int sign) const { return a(sign * step, 0) + b(0, sign); }
  In a;
  const In& b;
};

// CHECK: // in_a_struct
// CHECK-NEXT: //   a: reads x -2..0
// CHECK-NEXT: //   b: reads y -1..0
[[amr::kernel]] void in_a_struct(In a, In b, Out v) { v() = Pair(a, b)(-1); }

// CHECK: // in_an_array
// CHECK-NEXT: //   u: reads x 0..1
// CHECK-NEXT: //   w: reads y 0..1
[[amr::sum]] double in_an_array(In u, In w) {
  const std::array velocity{u, w};
  double sum = 0;
  for (int axis = 0; axis < 2; ++axis) sum += velocity[axis].along(axis, 1);
  return sum;
}

// CHECK: // either_field
// CHECK-NEXT: //   a: reads x 0..1
// CHECK-NEXT: //   b: reads x 0..1
[[amr::sum]] double either_field(In a, In b, bool first) { return (first ? a : b)(1, 0); }

template <int N>
double unrolled(In u) {
  if constexpr (N == 0) return u();
  else return u(N, 0) + unrolled<N - 1>(u);
}

// CHECK: // recursive_template<3>
// CHECK-NEXT: //   u: reads x 0..3
template <int N>
[[amr::sum]] double recursive_template(In u) { return unrolled<N>(u); }
template double recursive_template<3>(In);

// CHECK: // through_the_library
// CHECK-NEXT: //   u: reads x -2..1, y 0..3
[[amr::sum]] double through_the_library(In u) {
  const std::array offsets{-2, 1};
  auto [near, far] = std::pair(1, 3);
  std::swap(near, far);
  return std::accumulate(offsets.begin(), offsets.end(), 0.0, [&](double sum, int k) { return sum + u(k, 0); }) +
         u(0, std::get<0>(std::make_tuple(near, far))) + std::max({u(), u(1, 0)});
}

using Triple = std::array<float, 3>;

// CHECK: // components
// CHECK-NEXT: //   q[0]: reads x -1..0
// CHECK-NEXT: //   q[1]: reads y -1..0
// CHECK-NEXT: //   q[2]: unused
// CHECK-NEXT: //   r[0]: reads the point
// CHECK-NEXT: //   r[1]: updates the point
// CHECK-NEXT: //   r[2]: unused
[[amr::kernel]] void components(amr::In<Triple, 2> q, amr::InOut<Triple, 2> r) {
  for (int c = 0; c < 2; ++c) r()[1] += r()[0] * q.along(c, -1)[c];
}

// The array comes before its index, which may be any call.
// CHECK: // chosen_components
// CHECK-NEXT: //   q[0]: unused
// CHECK-NEXT: //   q[1]: reads the point
// CHECK-NEXT: //   q[2]: reads y 0..1
[[amr::sum]] float chosen_components(amr::In<Triple, 2> q) {
  int k = 0;
  const float first = q(k++, 0)[k];
  return first + q(0, 1)[std::max(k, 2)];
}

// CHECK: // read_as_bytes
// CHECK-NEXT: //   r: reads the point
[[amr::sum]] int read_as_bytes(amr::InOut<float, 2> r) {
  int bits = 0;
  std::memcpy(&bits, &r(), sizeof bits);
  return bits;
}
