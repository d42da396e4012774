// RUN: %verify
#include <cstdlib>
#include <vector>

#include <amr/kernel.hpp>

using Out = amr::Out<double, 2>;

double rate = 1; // expected-note {{pass its value as an argument}}
[[amr::kernel]] void global(Out v) { v() = rate; } // expected-error {{cannot use 'rate', which is a global variable that can change}}

[[amr::kernel]] void counter(Out v) {
  static int calls = 0; // expected-note {{keep what changes in a field}}
  v() = ++calls; // expected-error {{cannot use 'calls', which is a static variable that can change}}
}

[[amr::kernel]] void first_wins(Out v, amr::Point<2> p) {
  static const double h = p.spacing(0); // expected-note {{remove 'static'}}
  v() = h; // expected-error {{would be set by whichever point comes first}}
}

constexpr double* place = &rate; // expected-note {{keep the values in a constexpr std::array}}
[[amr::kernel]] void pointer(Out v) { v() = *place; } // expected-error {{points into the host's memory}}

[[amr::kernel]] void allocates(Out v) { v() = *new double(1); } // expected-error {{cannot allocate}} expected-note {{use a local variable}}
[[amr::kernel]] void owns(Out v) { std::vector<double> w(3); } // expected-error {{which has a destructor}} expected-note {{use std::array}}
[[amr::kernel]] void throws(Out v) { throw 1; } // expected-error {{cannot throw}} expected-note {{throw on the host}}
[[amr::kernel]] void dice(Out v) { v() = std::rand(); } // expected-error {{cannot call 'rand', whose body is not visible}} expected-note {{hash the point's index}}

double elsewhere(double); // expected-note {{define it in this file}}
[[amr::kernel]] void unseen(Out v) { v() = elsewhere(1); } // expected-error {{cannot call 'elsewhere', whose body is not visible}}

int factorial(int n) { return n > 1 ? n * factorial(n - 1) : 1; } // expected-error {{cannot use recursion}} expected-note {{write it as a loop}}
[[amr::kernel]] void recurses(Out v, int n) { v() = factorial(n); } // expected-note {{'factorial' is called here}}

struct Law {
  virtual double value() const { return 1; }
};
[[amr::kernel]] void dispatches(Out v) { v() = Law().value(); } // expected-error {{cannot call the virtual function 'value'}} expected-note {{remove 'virtual'}}

template <int N>
double doubling() {
  if constexpr (N == 0) return 1; else return doubling<N - 1>() + doubling<N - 1>(); // expected-error {{too large to analyse}} expected-note {{split it}} expected-note 11 {{'doubling' is called here}}
}
[[amr::kernel]] void explodes(Out v) { v() = doubling<60>(); } // expected-note {{that are not shown}}

const double phase = std::rand() % 1000; // expected-note {{cannot call 'rand'}} expected-note {{pass its value}}
[[amr::kernel]] void drawn(Out v) { v() = phase; } // expected-error {{cannot use 'phase', whose value depends on the host}}

[[amr::kernel]] void first_bound(Out v, amr::In<double, 2> u) {
  static const double& first = u(); // expected-note {{remove 'static'}}
  v() = first; // expected-error {{would be set by whichever point comes first}}
}

constexpr double weights[] = {1, 2};
[[amr::kernel]] void overwrites(Out v) { const_cast<double&>(weights[0]) = 0; } // expected-error {{cannot change a constant}} expected-note {{a local copy}}

[[amr::kernel]] void smuggles(Out v, std::uintptr_t address) {
  v() = *reinterpret_cast<const double*>(address); // expected-warning {{a pointer into the host's memory}} expected-note {{pass the values}}
}

template <int N>
double nested() {
  if constexpr (N == 0) return 1; else return nested<N - 1>(); // expected-error {{at most 128 deep}} expected-note {{as a loop}} expected-note 11 {{is called here}}
}
[[amr::kernel]] void descends(Out v) { v() = nested<200>(); } // expected-note {{leads through 115 calls that are not shown}}
