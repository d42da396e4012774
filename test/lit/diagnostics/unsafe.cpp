// RUN: %verify -Xclang -verify-ignore-unexpected=note
#include <cstdlib>
#include <vector>

#include <amr/kernel.hpp>

using Out = amr::Out<double, 2>;

double rate = 1;
[[amr::kernel]] void global(Out v) { v() = rate; } // expected-error {{cannot use 'rate', a global variable that can change}}

[[amr::kernel]] void counter(Out v) {
  static int calls = 0;
  v() = ++calls; // expected-error {{cannot use 'calls', a static variable that can change}}
}

[[amr::kernel]] void first_wins(Out v, amr::Point<2> p) {
  static const double h = p.spacing(0);
  v() = h; // expected-error {{would be set by whichever point comes first}}
}

constexpr double* place = &rate;
[[amr::kernel]] void pointer(Out v) { v() = *place; } // expected-error {{points into the host's memory}}

[[amr::kernel]] void allocates(Out v) { v() = *new double(1); } // expected-error {{cannot allocate}}
[[amr::kernel]] void owns(Out v) { std::vector<double> w(3); } // expected-error {{which has a destructor}}
[[amr::kernel]] void throws(Out v) { throw 1; } // expected-error {{cannot throw}}
[[amr::kernel]] void dice(Out v) { v() = std::rand(); } // expected-error {{cannot call 'rand', whose body is not visible}}

double elsewhere(double);
[[amr::kernel]] void unseen(Out v) { v() = elsewhere(1); } // expected-error {{cannot call 'elsewhere', whose body is not visible}}

int factorial(int n) { return n > 1 ? n * factorial(n - 1) : 1; } // expected-error {{cannot use recursion}}
[[amr::kernel]] void recurses(Out v, int n) { v() = factorial(n); }

struct Law {
  virtual double value() const { return 1; }
};
[[amr::kernel]] void dispatches(Out v) { v() = Law().value(); } // expected-error {{cannot call the virtual function 'value'}}

template <int N>
double doubling() {
  if constexpr (N == 0) return 1; else return doubling<N - 1>() + doubling<N - 1>(); // expected-error {{too large to analyse}}
}
[[amr::kernel]] void explodes(Out v) { v() = doubling<60>(); }

const double phase = std::rand() % 1000;
[[amr::kernel]] void drawn(Out v) { v() = phase; } // expected-error {{cannot use 'phase', whose value depends on the host}}
