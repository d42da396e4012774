// RUN: rm -rf "%t" && %verify
// A warning does not fail the build.
// RUN: %generate -- -Werror 2>&1 | FileCheck "%s" && test -s "%t/promotion.amr.hpp"
// CHECK: warning: a float is promoted to double
#include <cmath>
#include <cstdio>

#include <amr/kernel.hpp>

using In = amr::In<float, 2>;
using Out = amr::Out<float, 2>;

float half(float x) { return 0.5 * x + 0.25 * x; } // expected-warning {{a float is promoted to double here}} expected-note {{as in 0.5f}}
[[amr::kernel]] void once(In u, Out v) {
  for (int k = 0; k < 2; ++k) v() = half(u(k, 0)); // expected-note {{'half' is called here}}
}
[[amr::kernel]] void not_again(In u, Out v) { v() = half(u()); }

[[amr::kernel]] void kinds(In u, amr::InOut<float, 2> v, amr::Point<2> p, double dt) {
  v() = u() / p.spacing(0); // expected-warning {{promoted}} expected-note {{0.5f}}
  v() *= dt; // expected-warning {{promoted}} expected-note {{0.5f}}
  v() = std::pow(u(), 2); // expected-warning {{promoted}} expected-note {{0.5f}}
  v() = u() > 0.1; // expected-warning {{promoted}} expected-note {{0.5f}}
}

[[amr::kernel]] void meant(In u, amr::InOut<float, 2> v, amr::Point<2> p, double dt) {
  const float h = p.spacing(0);
  constexpr float third = 1.0F / 3;
  v() = u() / h * static_cast<float>(p.position()[0] * dt) + std::pow(u(), 2.0F) + static_cast<float>(2.0 * third);
  v() = static_cast<double>(u()) * u(1, 0) + u(0, 1);
  v() += double{u()} * dt;
  std::printf("%g", u());
}
[[amr::sum]] double total(In u, amr::Point<2> p) { return u() * p.volume(); }
[[amr::kernel]] void mixed(In u, amr::Out<double, 2> v) { v() = 0.5 * u(); }
