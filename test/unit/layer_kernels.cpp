// Kernels for layered meshes, one for each way of reading. The tests put plain arrays into the same formulae.
#include <array>

#include <amr/kernel.hpp>

namespace layered {

using In = amr::In<double, 3>;
using Surface = amr::In<double, 2>;
using Point = amr::Point<3>;
/// A value, and the level that computed it.
using Marked = std::array<double, 2>;
using Out = amr::Out<Marked, 3>;

double star(auto u) { return u(0, 0, -4) + (2 * u(0, 0, 3)) + (3 * u(0, 0, 1)) - (u(-1, 0, 0) * u(0, 2, 0)); }
double box(auto u) { return u(1, -1, 2) + (u(-2, 0, -1) * u(0, 1, 1)) - u(0, 0, 0); }
double under(auto a, auto b) { return (a(1, 0) * a(0, -2)) + b(-1, 1) + b(0, 0); }
double bent(auto u) { return u(0, 0, 1) - (u(0, 0, 0) * u(1, 0, 0)); }

[[amr::kernel]] void read_star(In u, Out out, Point p) { out() = {star(u), 1.0 * p.level()}; }

[[amr::kernel]] void read_box(In u, Surface a, Surface b, Out out, Point p) {
  out() = {box(u) + under(a, b), 1.0 * p.level()};
}

struct Memory {
  double sum;
  int count;
  bool is_odd;
};

constexpr double remember(Memory& memory, double value) {
  memory.sum = (0.5 * memory.sum) + (memory.is_odd ? value : -value);
  memory.is_odd = !memory.is_odd;
  return memory.sum + ++memory.count;
}

[[amr::upward]] void climb(Memory& memory, In u, In v, Out out, amr::Out<Marked, 2> last, Point p) {
  const Marked result{remember(memory, box(u) + star(v)), 1.0 * p.level()};
  out() = result;
  last() = result;
}

[[amr::stage]] double bend(In u, Surface a, Point p) { return bent(u) * a(0, 0) * p.spacing(2); }

[[amr::downward]] void sink(Memory& memory, In u, Surface a, Out out, amr::Out<Marked, 2> last, Point p) {
  const double value = bend(u, a, p) - bend(u.shifted(0, 1, -1), a.shifted(0, 1), p.shifted(0, 1, -1));
  const Marked result{remember(memory, value), 1.0 * p.level()};
  out() = result;
  last() = result;
}

}  // namespace layered
