// RUN: %verify -Wno-unknown-attributes
#include <amr/kernel.hpp>

using Out = amr::Out<double, 2>;

[[amr::kernal]] void misspelt(Out) {} // expected-error {{there is no attribute 'amr::kernal'; did you mean 'amr::kernel'?}}
[[using amr: sum, raech(1)]] void listed(Out) {} // expected-error {{did you mean 'amr::reach'?}}
[[vendor::anything, vendor::kernel]] void foreign(Out) {}
[[arm::kernel]] void scope(Out) {} // expected-error {{there is no attribute 'arm::kernel'; did you mean 'amr::kernel'?}}
[[amr::parallel_for]] void invented(Out) {} // expected-error {{there is no attribute 'amr::parallel_for'}} expected-note {{use one of amr::kernel, amr::sum}}
[[kernel]] void bare(Out) {} // expected-error {{write this attribute as [[amr::kernel]]}}
[[amr::kernel(3)]] void with_argument(Out) {} // expected-error {{[[amr::kernel]] takes no argument}}
[[amr::kernel, amr::reach]] void without_argument(Out) {} // expected-error {{takes one number}}
[[amr::kernel]] int variable; // expected-error {{belongs on a function}}
struct Holder {
  [[amr::kernel]] void method(Out) {} // expected-error {{belongs on a function that is declared in a namespace}}
};
