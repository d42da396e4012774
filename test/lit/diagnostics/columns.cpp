// RUN: %verify
#include <amr/kernel.hpp>

using In = amr::In<double, 3>;
using Out = amr::Out<double, 3>;
struct Flags { int wet : 1; };

[[amr::upward]] void uncarried(In u, Out sum) {} // expected-error {{has the form 'void f(T& carried, ...)'}}
[[amr::upward]] void copied(double below, Out sum) {} // expected-error {{has the form 'void f(T& carried, ...)'}}
[[amr::downward]] void constant(const double& above, Out sum) {} // expected-error {{has the form 'void f(T& carried, ...)'}}
[[amr::downward]] void bits(Flags& above, Out sum) {} // expected-error {{'above' cannot be carried}} expected-note {{without bit-fields}}
[[amr::downward]] void large(std::array<float, 257>& above, Out sum) { sum() = above[0]; } // expected-error {{cannot be carried}} expected-note {{1 to 256 numbers}}
[[amr::upward]] void twice(double& below, Out sum, double& other) {} // expected-error {{every point gets its own copy}} expected-note {{by const reference}}
[[amr::kernel]] void racing(In u, amr::Out<double, 2> sum) {} // expected-error {{every layer would write the same point}} expected-note {{[[amr::upward]]}}
[[amr::kernel]] void flat(Out u, amr::Point<2> p) {} // expected-error {{'p' has 2 dimensions, but the function runs in 3}} expected-note {{only a field may have 2}}
[[amr::upward]] void fine(double& below, In u, amr::In<double, 2> scale, amr::Out<double, 2> sum) { sum() = below += u() * scale(1, 0); }
