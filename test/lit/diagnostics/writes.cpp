// RUN: %verify -Xclang -verify-ignore-unexpected=note
#include <amr/kernel.hpp>

using Pair = std::array<double, 2>;

[[amr::kernel]] void beside(amr::Out<double, 2> v) { v(1, 0) = 0; } // expected-error {{a kernel writes only its own point}}
[[amr::kernel]] void around(amr::InOut<double, 2> v) { v() = v(1, 0); } // expected-error {{an InOut has only its own point}}
[[amr::kernel]] void input(amr::In<double, 2> u) { u() = 0; } // expected-error {{not assignable}}
[[amr::kernel]] void component(amr::In<Pair, 2> u) { u()[0] = 0; } // expected-error {{cannot assign}}
