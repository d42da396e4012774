#include "solver/sharp_cells.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace amr::detail {
namespace {

/// A block's strip of cells beside a finer block.
struct Strip {
  int level;
  Box cells;
  bool is_own;
  std::int64_t first_flag;
  std::array<View, 3> views{};  ///< of the faces of each axis around it
};

std::vector<Strip> strips_beside_finer_blocks(const Layout& layout) {
  const Domain& domain = layout.domain();
  std::vector<Strip> strips;
  std::int64_t flags = 0;
  layout.forest().for_each_leaf([&](const Leaf& leaf) {
    for (int side = 0; side < 2 * domain.cut_axes(); ++side) {
      const Node block = domain.node_of(leaf);
      const int axis = side / 2;
      Index step{};
      step[axis] = side % 2 == 0 ? -1 : 1;
      const int level = leaf.level;
      if (layout.level(domain.neighbour(block, step).value_or(block)) <= level) continue;
      const Box all = domain.region(block, level);
      strips.push_back({level, all.with(axis, step[axis] < 0 ? all.lower[axis] : all.upper(axis) - 1, 1),
                        layout.owns(block), flags});
      flags += volume(strips.back().cells.size);
    }
  });
  return strips;
}

/// Those of the next finer level that lie between the cells from which these are prolonged.
Box faces_around(const Domain& domain, int level, const Box& cells, int face_axis) {
  Box faces = cells;
  for (int axis = 0; axis < domain.cut_axes(); ++axis) {
    const int inner = axis == face_axis ? 1 : 0;
    int first = (2 * (cells.lower[axis] - 2)) + inner;
    int end = 2 * (cells.upper(axis) + 2);
    if (domain.has_boundaries(axis)) {
      first = std::max(first, inner);
      end = std::min(end, domain.cells(axis, level + 1));
    }
    faces = faces.with(axis, first, end - first);
  }
  return faces;
}

}  // namespace

SharpCells find_sharp_cells(std::span<FieldState* const> beta) {
  MeshState& mesh = *beta[0]->mesh();
  const Domain& domain = mesh.domain();
  std::vector<Strip> strips = strips_beside_finer_blocks(mesh.layout());
  if (strips.empty()) return {};
  mesh.comm().begin("beta beside coarse-fine interfaces");
  std::array<std::vector<double>, 3> values;
  for (int axis = 0; axis < domain.cut_axes(); ++axis)
    mesh.comm().or_abort([&] {
      std::vector<Excerpt> excerpts;
      std::int64_t size = 0;
      for (Strip& strip : strips) {
        if (!strip.is_own) continue;
        const Box faces = faces_around(domain, strip.level, strip.cells, axis);
        excerpts.push_back({strip.level + 1, faces, packed(Space::target, size, faces.size)});
        strip.views[axis] = excerpts.back().to.moved(difference({}, faces.lower));
        size += volume(faces.size);
      }
      values[axis].resize(size);
      beta[axis]->extract(excerpts, std::as_writable_bytes(std::span(values[axis])), true);
    });

  // Each axis counts by itself, since a medium may conduct far better along one.
  const auto is_sharp = [&](const Strip& strip, const Box& cells) {
    bool found = false;
    for (int axis = 0; axis < domain.cut_axes() && !found; ++axis) {
      double least = HUGE_VAL;
      double most = 0;
      for_each_point(faces_around(domain, strip.level, cells, axis), [&](const Index& face) {
        const double value = values[axis][strip.views[axis].moved(face).offset];
        least = std::min(least, value);
        most = std::max(most, value);
      });
      found = most > sharp_contrast * least;
    }
    return found;
  };
  std::vector<std::byte> flags(strips.back().first_flag + volume(strips.back().cells.size));
  for (const Strip& strip : strips) {
    if (!strip.is_own || !is_sharp(strip, strip.cells)) continue;
    std::int64_t at = strip.first_flag;
    for_each_point(strip.cells,
                   [&](const Index& cell) { flags[at++] = std::byte{is_sharp(strip, {cell, {1, 1, 1}})}; });
  }
  mesh.comm().combine(flags, Combination::or_of_bytes);

  SharpCells sharp;
  for (std::int64_t at = 0; const Strip& strip : strips)
    for_each_point(strip.cells, [&](const Index& cell) {
      if (flags[at++] != std::byte{}) sharp.emplace(strip.level, cell);
    });
  return sharp;
}

}  // namespace amr::detail
