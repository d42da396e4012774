// Parameters of many types. Most functions return what they were given, on a mesh of 16 cells.
#include <array>
#include <cassert>
#include <cstdint>

#include <amr/kernel.hpp>

using Point = amr::Point<2>;

enum Plain { first, second };

namespace outer {
inline namespace v1 {

constexpr double gravity = 9.81;
constexpr std::array<int, 2> sizes{3, 4};
enum class Scheme : std::int8_t { upwind = -1, weno = 4 };

[[amr::max]] std::array<double, 5> numbers(Point /*p*/, float lambda, std::int8_t small, bool flag,
                                           std::array<double, 2> pair, std::uint16_t count = sizes[1] + 3) {
  return {lambda, 1.0 * small, 1.0 * flag, pair[0] - pair[1], 1.0 * count};
}

}  // namespace v1
}  // namespace outer

[[amr::min]] std::uint64_t widest(Point /*p*/, std::uint64_t value) { return value; }

[[amr::max]] int choices(Point /*p*/, outer::Scheme scheme, amr::Centring centring, amr::Side side) {
  return (100 * static_cast<int>(scheme)) + (centring == amr::face(1) ? 10 : 0) + static_cast<int>(side);
}

[[amr::max]] float weighted(Point /*p*/, amr::Table<std::array<float, 2>> rows, amr::Table<int> weights) {
  float sum = 0;
  for (int row = 0; row < rows.size(); ++row) sum += static_cast<float>(weights[row]) * (rows[row][0] - rows[row][1]);
  return sum;
}

template <class T, int Factor = 2>
[[amr::kernel]] void fill(amr::Out<T, 2> u, T value = T{1} / Factor) {
  u() = Factor * value;
}
template void fill<float, 2>(amr::Out<float, 2>, float);
template void fill<double, 2>(amr::Out<double, 2>, double);
template void fill<double, 8>(amr::Out<double, 2>, double);

template <outer::Scheme Chosen>
[[amr::max]] int scheme_of(Point /*p*/) {
  return static_cast<int>(Chosen);
}
template int scheme_of<outer::Scheme::upwind>(Point);
template int scheme_of<outer::Scheme::weno>(Point);

[[amr::max]] int overloaded(Point /*p*/, int /*value*/) { return 1; }
[[amr::max]] int overloaded(Point /*p*/, double /*value*/) { return 2; }
[[amr::max]] int overloaded(Point /*p*/, Plain /*value*/) { return 3; }

[[amr::sum]] int fragile(Point p, int every, std::int64_t far) {
  assert(every >= 0);
  static constexpr std::array<int, 2> ones{1, 1};
  return p.index(0) % every == 0 ? ones[far] : 0;
}
