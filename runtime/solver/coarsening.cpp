#include "solver/coarsening.hpp"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "device/profile.hpp"
#include "fail.hpp"

namespace amr::detail {
namespace {

constexpr int least_edge_log2 = 2;

/// As large as pays, but with enough blocks to share among the ranks. No result depends on it.
int choose_edge_log2(const Index& cells, const Domain& domain, int ranks) {
  const auto suits = [&](int edge_log2) {
    std::int64_t blocks = 1;
    for (int axis = 0; axis < domain.cut_axes(); ++axis)
      blocks *= cells[axis] % (1 << edge_log2) == 0 ? cells[axis] >> edge_log2 : 0;
    return blocks >= (ranks == 1 ? 1 : 4 * ranks);
  };
  int edge_log2 = domain.layers ? 4 : (domain.dimensions == 3 ? 5 : 6);
  while (edge_log2 > least_edge_log2 && !suits(edge_log2)) --edge_log2;
  return edge_log2;
}

std::shared_ptr<MeshState> mesh_beside(MeshState& fine, const Domain& domain,
                                       const std::function<int(const Node&)>& level_at) {
  std::shared_ptr<MeshState> mesh;
  fine.comm().begin("a coarser grid");
  fine.comm().together(explained(
      [] { return "Poisson: out of memory for a coarser grid"; },
      [&] { mesh = std::make_shared<MeshState>(fine.backend(), fine.shared_comm(), Forest(domain, level_at)); }));
  return mesh;
}

bool has_least_blocks_only(const Domain& domain) { return domain.max_edge_log2 == least_edge_log2; }

Coarsening halve_blocks(MeshState& fine, stencils::Extent extent) {
  Domain domain = fine.domain();
  const int finest = fine.layout().levels_in_use().front();
  const int shift = least_edge_log2 - domain.block_cells_log2;
  domain.block_cells_log2 = least_edge_log2;
  domain.levels = finest - shift;
  for (int axis = 0; axis < domain.cut_axes(); ++axis) extent.cells[axis] /= 2;
  if (has_least_blocks_only(domain))
    return {
        mesh_beside(fine, domain, [&](const Node& node) { return std::min(fine.layout().level(node), finest - 1); }),
        extent, shift, finest};
  --domain.max_edge_log2;
  return {
      mesh_beside(fine, domain, [&](const Node& node) { return std::max(fine.layout().level(node) - 1 - shift, 0); }),
      extent, shift, shift + 1};
}

Coarsening halve_cells(MeshState& fine, const stencils::Extent& finer) {
  const int level = fine.layout().levels_in_use().front();
  Domain domain = fine.domain();
  const stencils::Extent extent = halved(finer, domain.cut_axes());
  Index cells{1, 1, 1};
  for (int axis = 0; axis < domain.cut_axes(); ++axis) {
    cells[axis] = extent.cells[axis] + extent.unused[axis];
    // Only spacings matter, and from zero they are exact for the longest.
    domain.lower[axis] = 0;
    domain.upper[axis] = 2 * fine.domain().spacing(axis, level) * cells[axis];
  }
  domain.levels = 1;
  domain.max_edge_log2 = Domain().max_edge_log2;
  domain.block_cells_log2 = choose_edge_log2(cells, domain, fine.comm().size());
  for (int axis = 0; axis < domain.cut_axes(); ++axis) domain.blocks[axis] = cells[axis] >> domain.block_cells_log2;
  return {mesh_beside(fine, domain, [](const Node&) { return 0; }), extent, level - 1, level};
}

}  // namespace

stencils::Extent extent_of(const FieldState& field) {
  const MeshState& mesh = *field.mesh();
  stencils::Extent extent{.periodic = mesh.domain().periodic};
  for (int axis = 0; axis < 3; ++axis) {
    extent.cells[axis] = mesh.domain().cells(axis, mesh.layout().levels_in_use().front());
    for (const int side : {0, 1})
      extent.boundaries[axis][side] = field.boundaries()[(2 * axis) + side].dirichlet ? 2 : 0;
  }
  return extent;
}

bool is_uneven(const stencils::Extent& extent) {
  return extent.unused != Index{} || std::ranges::min(extent.last_width) < 1;
}

stencils::Extent halved(stencils::Extent extent, int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) {
    const int finer = std::exchange(extent.cells[axis], (extent.cells[axis] + 1) / 2);
    extent.last_width[axis] = (extent.last_width[axis] + (finer % 2 == 0 ? 1 : 0)) / 2;
    extent.unused[axis] = -extent.cells[axis] & 3;
  }
  return extent;
}

bool stays_adaptive(const MeshState& fine) {
  const std::vector<int>& levels = fine.layout().levels_in_use();
  return levels.size() > (has_least_blocks_only(fine.domain()) ? 2 : 1) &&
         fine.domain().edge_log2(0, levels.front(), 0) > least_edge_log2 + 1;
}

Coarsening coarsen(MeshState& fine, const stencils::Extent& extent) {
  return stays_adaptive(fine) ? halve_blocks(fine, extent) : halve_cells(fine, extent);
}

Plans& plans_between_grids(const FieldState& field) {
  Scheme scheme = field.scheme();
  scheme.transfer = Transfer::constant;
  scheme.sharp.reset();
  scheme.tied.reset();
  return field.mesh()->planned().plans(scheme);
}

MeshCopy::MeshCopy(const FieldState& source, const FieldState& target, int shift) {
  source.mesh()->comm().or_abort([&] {
    std::vector<Excerpt> excerpts;
    const BlockStorage& storage = target.plans().storage();
    for (std::int64_t number = 0; number < storage.region_count(); ++number) {
      const auto [block, sides, box, to] = storage.region(number, Space::target);
      excerpts.push_back({block->level + shift, box, to});
    }
    plan_ = plans_between_grids(source).extract(excerpts);
  });
}

void MeshCopy::run(FieldState& source, FieldState& target) const {
  MeshState& mesh = *source.mesh();
  const Timed timed(mesh.backend(), "(between grids)");
  mesh.comm().begin("a copy between grids");
  mesh.comm().or_abort([&] {
    source.sync_nodes();
    mesh.run(source.batch(plan_, source.values().array(), target.values().array()));
    target.changed();
  });
}

}  // namespace amr::detail
