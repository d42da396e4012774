// RUN: %verify -Xclang -verify-ignore-unexpected=note
#include <amr/kernel.hpp>

using Pair = std::array<double, 2>;

[[amr::kernel]] void beside(amr::Out<double, 2> v) { v(1, 0) = 0; } // expected-error {{a kernel writes only its own point}} expected-note {{write the point itself}}
[[amr::kernel]] void moved(amr::Out<double, 2> v) { v.shifted(1, 0)() = 0; } // expected-error {{no member named 'shifted'}} expected-note {{write the point itself}}
[[amr::kernel]] void around(amr::InOut<double, 2> v) { v() = v(1, 0); } // expected-error {{an InOut has only its own point}} expected-note {{its neighbours from an amr::In}}
[[amr::kernel]] void input(amr::In<double, 2> u) { u() = 0; } // expected-error {{not assignable}} expected-note {{an amr::In cannot be written}}
[[amr::kernel]] void component(amr::In<Pair, 2> u) { u()[0] = 0; } // expected-error {{cannot assign}} expected-note {{an amr::In cannot be written}}
[[amr::sum]] double deeper(amr::In<double, 2> u) { return u(0, 0, 1); } // expected-error {{no matching function}} expected-note {{in 2 dimensions, an amr::In is read as 'u()', 'u(dx, dy)'}}
