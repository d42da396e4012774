// RUN: %verify
#include <algorithm>
#include <cstring>

#include <amr/kernel.hpp>

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;

[[amr::kernel]] void smooth(In u, Out v, int k) { // expected-note {{add [[amr::reach(n)]] to state how far 'smooth' reads}}
  v() = u(k, 0); // expected-error {{cannot bound the offset 'k' at which 'u' is read}}
}

double beyond(In w) { return w(0, 3); } // expected-error {{'u' is read at offset 5 along axis 1, but a stencil reaches at most 4 points}} expected-note {{split the stencil}}
[[amr::kernel]] void far(In u, Out v) {
  v() = beyond(u.shifted(0, 2)); // expected-note {{'beyond' is called here}}
}

[[amr::kernel, amr::reach(1)]] void understated(In u, Out v) { // expected-note {{raise the reach}}
  v() = u(-2, 0); // expected-error {{'u' is read at offset -2 along axis 0, but the stated reach is 1}}
}

template <int R>
[[amr::kernel]] void sized(In u, Out v) { v() = u(R, 0); } // expected-error {{is read at offset 6}} expected-note {{split the stencil}}
template void sized<4>(In, Out);
template void sized<6>(In, Out); // expected-note {{'sized<6>' is instantiated here}}

[[amr::kernel]] void third_axis(In u, Out v) { v() = u.along(2, 1); } // expected-error {{there is no axis 2 in 2 dimensions}} expected-note {{the axes are 0 and 1}}

[[amr::kernel]] void adds(Out v) { // expected-note {{make it an amr::InOut}}
  v() += 1; // expected-error {{'v' is an amr::Out, so it cannot be read}}
}

[[amr::kernel]] void peeks(Out v, Out w) { // expected-note {{make it an amr::InOut}}
  double& alias = v();
  alias = 1;
  w() = alias; // expected-error {{'v' is an amr::Out, so it cannot be read}}
}

[[amr::sum]] int wide(amr::Point<2> p) { return p.near_level_jump(5); } // expected-error {{looks at most 4 cells away}} expected-note {{a smaller distance}}

[[amr::prolong]] double up(In coarse) { return coarse(3, 0); } // expected-error {{a prolongation reaches at most 2 coarse points}} expected-note {{-2 to 2}}
[[amr::restrict]] double down(In fine) { return fine(0, -1); } // expected-error {{a restriction reads only the children}} expected-note {{from the lowest child}}

// The source bounds these beyond what is stated, though the run may keep within it.
[[amr::sum, amr::reach(1)]] double upwind(In u) { // expected-note {{raise the reach, or keep the offset within it}}
  return u(u() > 0 ? -2 : 2, 0); // expected-warning {{'u' may be read at offset -2 along axis 0, but the stated reach is 1}}
}
[[amr::sum, amr::reach(1)]] double search(In u) { // expected-note {{raise the reach}}
  for (int k = 0; k < 3; ++k)
    if (u(k, 0) > 0) return k; // expected-warning {{'u' may be read at offset 2}}
  return 0;
}
[[amr::prolong, amr::reach(3)]] double vague(In coarse) {
  return coarse(static_cast<int>(coarse()), 0); // expected-error {{a restriction is not checked as it runs}} expected-note {{std::clamp}}
}

[[amr::sum]] double open_ended(In u, int n) { // expected-note {{add [[amr::reach(n)]]}}
  double sum = 0;
  for (int k = 0; k < n; ++k) sum += u(k, 0); // expected-error {{'u' may be read at offset 5}}
  return sum;
}
[[amr::sum, amr::reach(2)]] double later_turns(In u, int n) { // expected-note {{raise the reach}}
  double sum = 0;
  for (int k = 0; k < n; ++k) sum += k > 0 ? u(3, 0) : 0; // expected-error {{'u' is read at offset 3}}
  return sum;
}

[[amr::sum]] double staggered(In u) { return u(0.5, 0); } // expected-error {{a whole number of points}} expected-note {{average its neighbours}} expected-warning {{changes value}}

[[amr::kernel]] void next_in_memory(Out v) { (&v())[1] = 0; } // expected-error {{leads outside the value of 'v'}} expected-note {{writes only its own point}}
[[amr::kernel]] void sometimes(Out v, bool far) {
  if (far) (&v())[-1] = 0; // expected-warning {{this pointer leads outside}} expected-note {{writes only its own point}}
}
[[amr::kernel]] void copied_out(Out v, Out w) { // expected-note {{make it an amr::InOut}}
  std::memcpy(&w(), &v(), sizeof(double)); // expected-error {{'v' is an amr::Out, so it cannot be read}}
}

using Pair = std::array<double, 2>;
[[amr::sum]] double third(amr::In<Pair, 2> q) { return q()[0] > 0 ? q(1, 0)[2] : 0; } // expected-error {{there is no component 2 in an array of 2}} expected-note {{count from 0 to 1}}
[[amr::kernel]] void one_too_many(amr::Out<Pair, 2> q) {
  for (int c = 0; c <= 2; ++c) q()[c] = 0; // expected-error {{there is no component 2}} expected-note {{count from 0}}
}
[[amr::sum]] double height(amr::Point<2> p) { return p.position()[2]; } // expected-error {{there is no element 2}} expected-note {{count from 0}}
[[amr::kernel]] void guarded(amr::Out<Pair, 2> q, int count) {
  for (int c = 0; c < count; ++c) q()[c] = 0;
  for (int c = 0; c < 3; ++c)
    if (c < count) q()[c] = 1;
  for (double* c = &q()[0]; c != &q()[2]; ++c) *c = 2;
}
[[amr::kernel]] void to_the_end(Out v) {
  double rows[2][3];
  std::fill(&rows[0][0], &rows[2][0], 1.0);
  v() = rows[1][2];
}
