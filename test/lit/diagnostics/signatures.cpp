// RUN: %verify
#include <vector>

#include <amr/kernel.hpp>

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;

[[amr::kernel, amr::sum]] void both(Out) {} // expected-error {{cannot be both [[amr::kernel]] and [[amr::sum]]}}
[[amr::kernel, amr::reach(5)]] void far(Out) {} // expected-error {{the reach must be a constant from 0 to 4}}
[[amr::reach(1)]] void helper(Out) {} // expected-error {{belongs on a kernel}}
[[amr::kernel]] void undefined(Out); // expected-error {{'undefined' is not defined in this file}} expected-note {{define it here}}
[[amr::kernel]] void nowhere(double) {} // expected-error {{needs a field or an amr::Point}}
[[amr::kernel]] double returns(In u) { return u(); } // expected-error {{an [[amr::kernel]] returns void}}
[[amr::tag]] bool untagged(In) { return true; } // expected-error {{returns amr::Tag}}
[[amr::sum]] void nothing(In) {} // expected-error {{a reduction returns float, double, an integer}}
[[amr::sum]] bool count(In u) { return u() > 0; } // expected-error {{a sum does not fit in a bool}}
[[amr::kernel]] void owning(Out, std::vector<double> w) {} // expected-error {{is not trivially copyable}} expected-note {{a std::array or a plain struct}}
[[amr::kernel]] void pointing(Out, const double* w) {} // expected-error {{it holds a pointer}} expected-note {{pass values}}
[[amr::kernel]] void counting(Out, int& n) {} // expected-error {{every point gets its own copy}} expected-note {{by const reference}}
[[amr::prolong]] float narrowing(In u) { return 0; } // expected-error {{a prolongation has the form}}
[[amr::restrict]] double sided(In u, amr::Child<2>) { return u(); } // expected-error {{a restriction has the form}}
template <int N>
[[amr::kernel]] void forgotten(Out) {} // expected-warning {{the host cannot call 'forgotten', since it has no explicit instantiation}}

#pragma pack(push, 1)
struct Packed { char kind; double value; }; // expected-note {{write 'struct [[gnu::packed]]' in its place}}
struct Bytes { char kind, flag; };
#pragma pack(pop)
struct Holder { std::array<Packed, 2> parts; };
struct [[gnu::packed]] Tight { char kind; double value; };
[[amr::kernel]] void packed(Out, Holder h) {} // expected-error {{'#pragma pack' lays out 'Packed'}}
[[amr::kernel]] void unchanged(Out, Bytes, Tight) {}

[[amr::kernel]] void addresses(Out, amr::Table<const double*> t) {} // expected-error {{the table 't' cannot hold a 'const double *'}} expected-note {{without pointers}}
[[amr::red_black]] void unswept(In, Out) {} // expected-error {{returns the new value of u}}
[[amr::red_black]] // expected-note@+1 {{offsets whose sum is odd}}
double racing(In u, In f) { return u(1, 0) + u(2, 1) + f(1, 1) + u(1, -1); } // expected-error {{'u' may be read at (1, -1), which has the point's own colour}}
