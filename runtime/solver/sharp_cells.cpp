#include "solver/sharp_cells.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace amr::detail {
namespace {

/// A block's layer of cells beside a finer block.
struct Layer {
  int level;
  Box cells;
  bool is_own;
  std::int64_t first_flag;
  std::array<View, 3> views{};  ///< of the faces of each axis around it
};

std::vector<Layer> layers_beside_finer_blocks(const Layout& layout) {
  const Domain& domain = layout.domain();
  std::vector<Layer> layers;
  std::int64_t flags = 0;
  layout.forest().for_each_leaf([&](const Leaf& leaf) {
    for (int side = 0; side < 2 * domain.dimensions; ++side) {
      const Node block = domain.node_of(leaf);
      const int axis = side / 2;
      Index step{};
      step[axis] = side % 2 == 0 ? -1 : 1;
      const int level = leaf.level;
      if (layout.level(domain.neighbour(block, step).value_or(block)) <= level) continue;
      const Box all = domain.region(block, level);
      layers.push_back({level, all.with(axis, step[axis] < 0 ? all.lower[axis] : all.upper(axis) - 1, 1),
                        layout.owns(block), flags});
      flags += volume(layers.back().cells.size);
    }
  });
  return layers;
}

/// Those of the next finer level that lie between the cells from which these are prolonged.
Box faces_around(const Domain& domain, int level, const Box& cells, int face_axis) {
  Box faces = cells;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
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

template <class Visit>
void for_each_point(const Box& box, Visit visit) {
  for (int k = box.lower[2]; k < box.upper(2); ++k)
    for (int j = box.lower[1]; j < box.upper(1); ++j)
      for (int i = box.lower[0]; i < box.upper(0); ++i) visit(Index{i, j, k});
}

}  // namespace

SharpCells find_sharp_cells(std::span<FieldState* const> beta) {
  MeshState& mesh = *beta[0]->mesh();
  const Domain& domain = mesh.domain();
  std::vector<Layer> layers = layers_beside_finer_blocks(mesh.layout());
  if (layers.empty()) return {};
  mesh.comm().begin("beta beside coarse-fine interfaces");
  std::array<std::vector<double>, 3> values;
  for (int axis = 0; axis < domain.dimensions; ++axis)
    mesh.comm().or_abort([&] {
      std::vector<Excerpt> excerpts;
      std::int64_t size = 0;
      for (Layer& layer : layers) {
        if (!layer.is_own) continue;
        const Box faces = faces_around(domain, layer.level, layer.cells, axis);
        excerpts.push_back({layer.level + 1, faces, packed(Space::target, size, faces.size)});
        layer.views[axis] = excerpts.back().to.moved(difference({}, faces.lower));
        size += volume(faces.size);
      }
      values[axis].resize(size);
      beta[axis]->extract(excerpts, std::as_writable_bytes(std::span(values[axis])), true);
    });

  // Each axis counts by itself, since a medium may conduct far better along one.
  const auto is_sharp = [&](const Layer& layer, const Box& cells) {
    bool found = false;
    for (int axis = 0; axis < domain.dimensions && !found; ++axis) {
      double least = HUGE_VAL;
      double most = 0;
      for_each_point(faces_around(domain, layer.level, cells, axis), [&](const Index& face) {
        const double value = values[axis][layer.views[axis].moved(face).offset];
        least = std::min(least, value);
        most = std::max(most, value);
      });
      found = most > sharp_contrast * least;
    }
    return found;
  };
  std::vector<std::byte> flags(layers.back().first_flag + volume(layers.back().cells.size));
  for (const Layer& layer : layers) {
    if (!layer.is_own || !is_sharp(layer, layer.cells)) continue;
    std::int64_t at = layer.first_flag;
    for_each_point(layer.cells,
                   [&](const Index& cell) { flags[at++] = std::byte{is_sharp(layer, {cell, {1, 1, 1}})}; });
  }
  mesh.comm().combine(flags, Combination::or_of_bytes);

  SharpCells sharp;
  for (std::int64_t at = 0; const Layer& layer : layers)
    for_each_point(layer.cells, [&](const Index& cell) {
      if (flags[at++] != std::byte{}) sharp.emplace(layer.level, cell);
    });
  return sharp;
}

}  // namespace amr::detail
