// RUN: %verify
#include <amr/kernel.hpp>

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;

[[amr::kernel]] void smooth(In u, Out v, int k) { // expected-note {{add [[amr::reach(n)]] to state how far 'smooth' reads}}
  v() = u(k, 0); // expected-error {{cannot bound the offset 'k' at which 'u' is read}}
}

double beyond(In w) { return w(0, 3); } // expected-error {{'u' is read at offset 5 along axis 1, but a stencil reaches at most 4 points}}
[[amr::kernel]] void far(In u, Out v) {
  v() = beyond(u.shifted(0, 2)); // expected-note {{in the call of 'beyond' here}}
}

[[amr::kernel, amr::reach(1)]] void understated(In u, Out v) {
  v() = u(-2, 0); // expected-error {{'u' is read at offset -2 along axis 0, but the stated reach is 1}}
}

template <int R>
[[amr::kernel]] void sized(In u, Out v) { v() = u(R, 0); } // expected-error {{is read at offset 6}}
template void sized<4>(In, Out);
template void sized<6>(In, Out); // expected-note {{in 'sized<6>', instantiated here}}

[[amr::kernel]] void third_axis(In u, Out v) { v() = u.along(2, 1); } // expected-error {{there is no axis 2 in 2 dimensions}}

[[amr::kernel]] void adds(Out v) { // expected-note {{make it an amr::InOut}}
  v() += 1; // expected-error {{'v' is an Out, so it cannot be read}}
}

[[amr::kernel]] void peeks(Out v, Out w) { // expected-note {{make it an amr::InOut}}
  double& alias = v();
  alias = 1;
  w() = alias; // expected-error {{'v' is an Out, so it cannot be read}}
}

[[amr::sum]] int wide(amr::Point<2> p) { return p.near_level_jump(5); } // expected-error {{looks at most 4 cells away}}

[[amr::prolong]] double up(In coarse) { return coarse(3, 0); } // expected-error {{a prolongation reaches at most 2 coarse points}}
[[amr::restrict]] double down(In fine) { return fine(0, -1); } // expected-error {{a restriction reads only the children}}
