// RUN: %verify
#include <amr/kernel.hpp>

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;

[[amr::kernel]] void far(In u, Out v, amr::Point<2> p) {
  const int to_the_boundary = -p.index(0);
  v() = u(to_the_boundary, 0);  // expected-error {{cannot bound}} expected-note {{grows with the point's position}}
}

[[amr::kernel]] void roomy(In u, Out v) {
  double first[100000];
  double second[100000];  // expected-error {{at most 1 MiB}} expected-note {{amr::Table}}
  first[0] = second[0] = u();
  v() = first[0];
}

[[amr::stage]] double counted(In u, int& calls) {  // expected-note 2 {{by value}}
  ++calls;
  return u();
}
[[amr::max]] double counting(In u) {
  int calls = 0;
  const double first = counted(u, calls);  // expected-warning {{recomputed at each call: it may change}}
  calls = 0;
  return first + counted(u.shifted(1, 0), calls) + calls;  // expected-warning {{recomputed}}
}

[[amr::flux]] double halved(In u) {
  double x = u();
  while (x > 1) x /= 2;  // expected-error {{this loop may not end}}
  return x;
}
[[amr::kernel]] void skipping(In u, Out v) {
  // expected-note@+1 {{is called here}} expected-note@+1 {{move the test}}
  if (u() < 1e300 && u(1, 0) < 1e300) v() = halved(u.shifted(1, 0)) - halved(u);
}
