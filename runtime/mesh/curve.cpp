#include "mesh/curve.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace amr::detail {
namespace {

/// How the curve runs through a cube, for each of the ways in which it may be turned.
struct Passage {
  std::array<std::uint8_t, 8> corners{};  ///< the children, in its order
  std::array<std::uint8_t, 8> places{};   ///< the inverse of that
  std::array<std::uint8_t, 8> inner{};    ///< the passage of each child, in its order
};
using Passages = std::array<Passage, 24>;

/// The curve visits the 2^D children of a cube in Gray-code order, mirrored so that it enters at the corner `entry`,
/// and with the axes turned by `turn`.
constexpr Passages passages_in(int axes) {
  Passages passages{};
  for (int turn = 0; turn < axes; ++turn)
    for (Axes entry = 0; entry < 1U << axes; ++entry) {
      const auto placed_gray_code = [&](unsigned number) {
        const Axes code = number ^ (number >> 1U);
        return (((code << turn) | (code >> (axes - turn))) & ((1U << axes) - 1)) ^ entry;
      };
      Passage& passage = passages[(8 * turn) + entry];
      for (unsigned place = 0; place < 1U << axes; ++place) {
        passage.corners[place] = placed_gray_code(place);
        passage.places[placed_gray_code(place)] = place;
        const int leaves_along = place == 0 ? 0 : std::countr_one((place - 1) | 1U);
        passage.inner[place] =
            (8 * ((turn + leaves_along + 1) % axes)) + placed_gray_code(place == 0 ? 0 : (place - 1) & ~1U);
      }
    }
  return passages;
}

const Passages& passages_of(const Domain& domain) {
  static constexpr std::array<Passages, 2> both{passages_in(2), passages_in(3)};
  return both[domain.cut_axes() - 2];
}

/// Of the cube that holds all roots, as if roots had depth 0.
int depth_of_cube(const Domain& domain) {
  return -static_cast<int>(std::bit_width(static_cast<unsigned>(std::ranges::max(domain.blocks) - 1)));
}

struct Walk {
  void enter(const Node& node, Found found, int way, CurveKey key) const {
    const Domain& domain = forest->domain();
    if (node.depth == 0) found = forest->find(node);
    if (node.depth >= 0 && (node.depth == last_depth || !forest->is_split(node, found))) {
      if (key >= range.first) (*visit)({node.position, found.level, found.number});
      return;
    }
    const Passage& passage = passages_of(domain)[way];
    const CurveKey length = CurveKey{1} << (domain.cut_axes() * (domain.greatest_depth() - node.depth - 1));
    for (int place = 0; place < domain.children() && key < range.end; ++place, key += length) {
      const Node child = child_of(node, passage.corners[place]);
      const auto is_outside = [&](int axis) { return child.position[axis] << -child.depth >= domain.blocks[axis]; };
      if (key + length <= range.first || (child.depth <= 0 && (is_outside(0) || is_outside(1) || is_outside(2))))
        continue;
      enter(child, node.depth < 0 ? found : forest->view().child(found, passage.corners[place]), passage.inner[place],
            key);
    }
  }

  const Forest* forest;
  CurveRange range;
  const Forest::Visit* visit;
  int last_depth;
};

}  // namespace

CurveKey key_of(const Domain& domain, const Node& node) {
  const Passages& passages = passages_of(domain);
  const auto [x, y, z] = node.position;
  CurveKey key = 0;
  for (int way = 0, shift = node.depth - depth_of_cube(domain); shift-- > 0;) {
    const int place = passages[way].places[((x >> shift) & 1) + (2 * ((y >> shift) & 1)) + (4 * ((z >> shift) & 1))];
    key = (key << domain.cut_axes()) + place;
    way = passages[way].inner[place];
  }
  return key << (domain.cut_axes() * (domain.greatest_depth() - node.depth));
}

void follow_curve(const Forest& forest, const CurveRange& range, const Forest::Visit& visit, int last_depth) {
  if (range.first < range.end)
    Walk{&forest, range, &visit, last_depth}.enter({depth_of_cube(forest.domain())}, {}, 0, 0);
}

std::vector<Leaf> leaves_along_curve(const Forest& forest, const CurveRange& range) {
  std::vector<Leaf> leaves;
  follow_curve(forest, range, [&](const Leaf& leaf) { leaves.push_back(leaf); });
  return leaves;
}

}  // namespace amr::detail
