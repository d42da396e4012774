// What amrcc cannot prove, in the default build.
#include <amr/kernel.hpp>
#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>

namespace guarded {

using In = amr::In<double, 2>;
using Out = amr::Out<double, 2>;
using Whole = amr::In<int, 2>;
using Point = amr::Point<2>;

[[amr::kernel, amr::reach(1)]] void shift(In u, Out v, int by) { v() = u(by, 0); }
[[amr::kernel]] void step_along(In u, Out v, int axis) { v() = u.along(axis, 1); }
[[amr::max]] double spacing_along(In /*u*/, Point p, int axis) { return p.spacing(axis); }
[[amr::kernel]] void look_up(Out v, Point p, amr::Table<double> columns) { v() = columns[p.index(0)]; }

[[amr::stage]] int ratio(Whole a, Whole n) { return a() / n(); }
[[amr::kernel]] void two_ratios(Whole a, Whole n, amr::Out<int, 2> v) {
  v() = n() != 0 && n(1, 0) != 0 ? ratio(a, n) + ratio(a.shifted(1, 0), n.shifted(1, 0)) : -1;
}

[[amr::flux]] double by_kind(Whole kind, amr::Table<double> rates) { return rates[12 / kind()]; }
[[amr::kernel]] void outflow(Whole kind, Out v, amr::Table<double> rates) {
  v() = kind() != 0 && kind(1, 0) != 0 ? by_kind(kind.shifted(1, 0), rates) - by_kind(kind, rates) : -1;
}

struct Pair {
  double a;
  double b;
};
inline int comparisons_on_host = 0;
inline bool operator==(Pair x, Pair y) { return ++comparisons_on_host > 0 && x.a == y.a && x.b == y.b; }
template <class T>
double weight(T /*value*/) {
  return std::equality_comparable<T> ? 2 : 1;
}
[[amr::max]] double weight_in_kernel(In u) { return weight(Pair{u(), u()}); }

[[amr::max]] double largest_divergence(In u) { return std::abs(u(1, 0) - u()); }
[[amr::min]] std::int16_t least_before_raising(amr::InOut<int, 2> u) { return static_cast<std::int16_t>(u()++); }

struct Padded {
  char small;
  double large;
};
[[amr::kernel]] void fill_padded(Out v, Padded value, amr::Table<Padded> more) { v() = value.large + more[0].small; }

}  // namespace guarded
