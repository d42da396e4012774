// RUN: %verify
#include <amr/kernel.hpp>

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;

[[amr::stage]] double scaled(In u, double factor) { return factor * u(); }
[[amr::flux]] double flux(In u, double speed) { return speed * u(-1, 0); }

[[amr::kernel]] void shared(In u, Out v, double factor) { v() = scaled(u, factor) + scaled(u.shifted(1, 0), factor); }
[[amr::kernel]] void literal(In u, Out v) { v() = flux(u.shifted(0, 1), 1.4) - flux(u, 1.4); }

[[amr::kernel]] void varying(In u, Out v) {
  // expected-note@+1 {{compute the rest inside}}
  v() = scaled(u, u(1, 0));  // expected-warning {{'scaled' is recomputed at each call: this argument may differ}}
}

[[amr::kernel]] void rounded(In u, Out v, double speed) {
  const double single = static_cast<float>(speed);
  // expected-note@+1 {{the kernel's own arguments unchanged}}
  v() = flux(u.shifted(1, 0), single) - flux(u, single);  // expected-error {{'flux' cannot be a flux here: this argument}}
}

[[amr::kernel]] void one_face(In u, Out v) {
  // expected-note@+1 {{shifted by 1 along the axis}}
  v() = flux(u, 2.0) - flux(u.shifted(-1, 0), 2.0);  // expected-error {{not exactly those for the cell's two faces}}
}

[[amr::kernel]] void two_speeds(In u, Out v, double a, double b) {
  // expected-note@+1 {{a function of its own}}
  v() = flux(u.shifted(1, 0), a) - flux(u, a) + flux(u.shifted(0, 1), b) - flux(u, b);  // expected-error {{two of its uses cannot be told apart}}
}

struct Mixed {
  double value;
  int count;
};
[[amr::stage]] Mixed mixed(In u) { return {u(), 1}; }  // expected-error {{numbers of one type}}
[[amr::kernel]] void mixing(In u, Out v) { v() = mixed(u).value; }

[[amr::boundary]] void silent(In) {}  // expected-error {{return the value of the boundary condition}}
[[amr::boundary]] double writing(Out) { return 0; }  // expected-error {{sets only the boundary condition}}
