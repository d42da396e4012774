// RUN: %verify
#include <utility>
#include <amr/kernel.hpp>

using Position = std::array<double, 2>;
struct Dot { Position position; };
struct Heir : Dot { bool wet; Dot others[2]; };
struct Nowhere { Position place; };
struct Coarse { std::array<float, 2> position; };
struct Linked { Position position; Linked* next; };
struct Flagged { Position position; int wet : 1; };
struct Hiding : Dot { Position position; };
struct Charged { Position position; const double charge = 1; }; // expected-note {{static constexpr}}
struct Counter { mutable int uses; }; // expected-note {{remove 'mutable'}}
struct Counted : Dot { Counter counters[2]; };
struct Paired : Dot { std::pair<int, int> ends; }; // expected-note {{plain struct}}
using Particle = amr::Particle<Dot>;

[[amr::kernel]] void nowhere(amr::Particle<Nowhere> p) {} // expected-error {{'Nowhere' cannot be a particle: it has no 'position'}} expected-note {{std::array<double, D> position}}
[[amr::kernel]] void coarse(amr::Particle<Coarse> p) {} // expected-error {{2 or 3 doubles}} expected-note {{plain struct}}
[[amr::kernel]] void linked(amr::Particle<Linked> p) {} // expected-error {{'next' has the type 'Linked *'}} expected-note {{plain struct}}
[[amr::kernel]] void flagged(amr::Particle<Flagged> p) {} // expected-error {{'wet' is a bit-field}} expected-note {{plain struct}}
[[amr::kernel]] void hiding(amr::Particle<Hiding> p) {} // expected-error {{two members 'position'}} expected-note {{plain struct}}
[[amr::kernel]] void charged(amr::Particle<Charged> p) {} // expected-error {{'charge' is const}}
[[amr::kernel]] void counted(amr::Particle<const Counted> p) {} // expected-error {{'uses' is mutable}}
[[amr::kernel]] void paired(amr::Particle<Paired> p) {} // expected-error {{'ends' is not trivially copyable}}
[[amr::kernel]] void number(amr::Particle<double> p) {} // expected-error {{'double' cannot be a particle}} expected-note {{plain struct}}
[[amr::kernel]] void pair(Particle a, Particle b) {} // expected-error {{one particle at a time}}
[[amr::kernel]] void mixed(Particle p, amr::In<double, 2> u) {} // expected-error {{'u' is for a point of the mesh}} expected-note {{amr::Sample}}
[[amr::kernel]] void lone(amr::Sample<double, 2> u) {} // expected-error {{takes no amr::Particle}} expected-note {{amr::In}}
[[amr::kernel]] void deep(Particle p, amr::Sample<double, 3> u) {} // expected-error {{'p' has 2 dimensions, but the function runs in 3}} expected-note {{only a field}}
[[amr::boundary]] double wall(Particle p) { return 0; } // expected-error {{runs on particles}}
[[amr::kernel, amr::reach(4)]] void far(Particle p) {} // expected-error {{at most 3}}
[[amr::kernel]] void throws(Particle p) { if (p->position[0] > 0) throw 1; } // expected-error {{cannot throw}} expected-note {{count the bad points}}
[[amr::kernel]] void fine(const amr::Particle<Heir>& p, const amr::Deposit<float, 2>& rho) { auto& [x, y] = p->position; rho.add({y, x}, 1); }
