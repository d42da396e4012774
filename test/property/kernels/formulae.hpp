// The arithmetic of the test kernels. It is generic in the accessors, so the model runs the same text.
// Weights differ from point to point, so that a misplaced read shows, and sum to at most 1, so that values stay small.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace formulae {

/// A 2D kernel ignores `dz`.
template <int D, class In>
auto at(In u, int dx, int dy, [[maybe_unused]] int dz) {
  if constexpr (D == 2)
    return u(dx, dy);
  else
    return u(dx, dy, dz);
}

/// A pseudo-random number that depends on the point alone.
template <int D, class Point>
std::uint32_t scramble(Point p, std::uint32_t salt) {
  std::uint32_t bits = salt + static_cast<std::uint32_t>(p.level());
  for (int axis = 0; axis < D; ++axis) {
    bits = (bits + static_cast<std::uint32_t>(p.index(axis))) * 2654435761U;
    bits ^= bits >> 15U;
  }
  return bits;
}

template <int D, int R, class In>
auto star(In u) {
  auto total = u();
  int weights = 1;
  for (int axis = 0; axis < D; ++axis)
    for (int k = 1; k <= R; ++k) {
      const int weight = (2 * ((axis * R) + k));
      total += weight * u.along(axis, k) - (weight + 1) * u.along(axis, -k);
      weights += (2 * weight) + 1;
    }
  return total / weights;
}

template <int D, int R, class In>
auto box(In u) {
  constexpr int depth = D == 3 ? R : 0;
  decltype(u()) total = 0;
  int weight = 0;
  for (int dz = -depth; dz <= depth; ++dz)
    for (int dy = -R; dy <= R; ++dy)
      for (int dx = -R; dx <= R; ++dx) total += ++weight * at<D>(u, dx, dy, dz);
  const int weights = weight * (weight + 1) / 2;
  return total / weights;
}

enum class Shape : std::uint8_t { centre, star, wide_star, box, wide_box, behind, ahead, corner };

template <int D, Shape S, class In>
auto stencil(In u) {
  if constexpr (S == Shape::centre)
    return -u();
  else if constexpr (S == Shape::star)
    return star<D, 1>(u);
  else if constexpr (S == Shape::wide_star)
    return star<D, 4>(u);
  else if constexpr (S == Shape::box)
    return box<D, 1>(u);
  else if constexpr (S == Shape::wide_box)
    return box<D, 2>(u);
  else if constexpr (S == Shape::behind)
    return (u() + 2 * u.along(0, -3) - 4 * u.along(D - 1, -1)) / 8;
  else if constexpr (S == Shape::ahead)
    return (u.along(0, 1) + 2 * u.along(1, 4) - 4 * at<D>(u, 2, 2, 2)) / 8;
  else
    return at<D>(u.shifted_along(0, 4), -1, -2, 1);
}

/// Each of `u` and `v` needs the other, also where that one's write is dropped. `w` is assigned only here and there.
template <int D, class In, class InOut, class Out, class Point>
void couple(In a, InOut u, InOut v, Out w, Point p, std::uint32_t salt) {
  const auto old_u = u();
  u() = (u() + 2 * v() + at<D>(a, -1, 0, 0)) / 4;
  v() = (v() - 2 * u() + at<D>(a, 0, 1, -1)) / 4;
  if (scramble<D>(p, salt) % 3 != 0) w() = (old_u - v()) / 2;
}

/// The first and the last component have footprints of their own. Of each output, one component is assigned.
template <int D, int Last, class In, class InOut, class Out>
void per_component(In a, InOut u, Out v) {
  v()[0] = (a.along(0, 1)[0] - 2 * a.along(D - 1, -2)[Last]) / 4;
  u()[Last] = (u()[0] + 2 * at<D>(a, -1, 3, 1)[Last]) / 4;
}

/// What the reductions reduce.
template <int D, class In>
auto two_reads(In u) {
  return std::array{u(), at<D>(u, 1, -2, 1)};
}

/// 0, 1 or 2 for coarsen, keep or refine, with the stronger wishes rare.
template <int D, class Point>
int random_wish(Point p, std::uint32_t salt, std::uint32_t rarity) {
  const std::uint32_t draw = scramble<D>(p, salt) % rarity;
  return draw < 3 ? static_cast<int>(draw) : 0;
}

template <int D, class In, class T>
int outlier_wish(In u, T threshold) {
  if (at<D>(u, -1, 1, 2) > threshold) return 2;
  return u() < -threshold ? 1 : 0;
}

template <int D, class In>
auto lopsided_prolong(In coarse, int side_x, int side_last) {
  return (4 * coarse() + side_x * at<D>(coarse, 2, -1, 1) + 2 * side_last * at<D>(coarse, -2, 2, -2)) / 8;
}

template <class In>
auto greater_neighbour(In coarse) {
  return std::max(coarse(-2, 1), coarse(1, 0));
}

template <class In>
auto crossed_prolong(In coarse, int side_y) {
  return std::array{(coarse()[0] + side_y * coarse(1, 2)[1]) / 2, coarse(-1, 0)[0]};
}

template <int D, class In>
auto lopsided_restrict(In fine) {
  return (fine() + 2 * at<D>(fine, 1, 0, 1) + 5 * at<D>(fine, 1, 1, 0)) / 8;
}

template <class In>
auto greater_child(In fine) {
  return std::max(fine(1, 0), fine(0, 1));
}

/// Reads along y alone, so that it suits a field that is nodal along x.
template <class In>
auto crossed_restrict(In fine) {
  return std::array{(fine()[0] + 3 * fine(0, 1)[1]) / 4, fine(0, 1)[0]};
}

}  // namespace formulae
