#include "seismic/zones.hpp"

#include <algorithm>
#include <cmath>

#include "seismic/refinement.hpp"

namespace seismic {
namespace {

using Block = amr::Region<3>::Block;

int blocks_for(int cells, int block_cells) { return (cells + block_cells - 1) / block_cells; }

template <class Visit>
void for_each_block(const Block& first, const Block& end, Visit visit) {
  for (int z = first[2]; z < end[2]; ++z)
    for (int y = first[1]; y < end[1]; ++y)
      for (int x = first[0]; x < end[0]; ++x) visit(Block{x, y, z});
}

bool touches_finer(const amr::Mesh<3>& mesh, const Block& block) {
  const Block& counts = mesh.options().blocks;
  bool touches = false;
  for_each_block(
      {block[0] - 1, block[1] - 1, std::max(block[2] - 1, 0)},
      {block[0] + 2, block[1] + 2, std::min(block[2] + 2, counts[2])}, [&](const Block& other) {
        touches |= mesh.level({(other[0] + counts[0]) % counts[0], (other[1] + counts[1]) % counts[1], other[2]}) > 0;
      });
  return touches;
}

int layers_at(const Box& box, const Block& block) {
  int count = 0;
  for (int axis = 0; axis < 3; ++axis) count += block[axis] < box.first[axis] || block[axis] >= box.end[axis] ? 1 : 0;
  return count;
}

/// An absorber without attenuation takes half of the time, but its front echoes about 1/(4Q) of a wave.
bool is_lossy(const Settings& settings, const Box& box, const Block& block) {
  constexpr double least_harmless_q = 100;
  const double edge = box.options.upper[2] / box.options.blocks[2];
  return std::ranges::any_of(settings.layers_in(block[2] * edge, (block[2] + 1) * edge), [](const auto& part) {
    return std::min(part.first.qp, part.first.qs) < least_harmless_q;
  });
}

Absorbing absorbing(const Settings& settings, const Box& box, const amr::Mesh<3>& mesh, const amr::Region<3>& all,
                    bool in_several) {
  const auto holds = [&](const Block& block) {
    return all.contains(block) && std::min(layers_at(box, block), 2) == (in_several ? 2 : 1);
  };
  return {{mesh, holds},
          {mesh, [&](const Block& block) { return holds(block) && is_lossy(settings, box, block); }},
          {mesh, [&](const Block& block) { return holds(block) && !is_lossy(settings, box, block); }}};
}

/// From the box around all sources. The grid lets a trace of a wave run ahead of it, and the margins keep what is
/// lost under 1e-5 of a seismogram.
amr::Region<3> reached(const Settings& settings, const amr::Mesh<3>& mesh, double time) {
  if (settings.noise > 0) return {mesh, [](const Block&) { return true; }};
  double start = time;
  std::array<double, 3> lower = settings.sources.front().position;
  std::array<double, 3> upper = lower;
  for (const Earthquake& source : settings.sources) {
    start = std::min(start, source.time_function == TimeFunction::gaussian ? 0 : source.start);
    for (int axis = 0; axis < 3; ++axis) {
      lower[axis] = std::min(lower[axis], source.position[axis]);
      upper[axis] = std::max(upper[axis], source.position[axis]);
    }
  }
  const double reach = (1.05 * settings.fastest_speed() * (time - start)) + (8 * settings.grid.spacing);
  const amr::MeshOptions<3>& options = mesh.options();
  return {mesh, [&](const Block& block) {
            std::array<double, 3> gap{};
            for (int axis = 0; axis < 3; ++axis) {
              const double length = options.upper[axis] - options.lower[axis];
              const double edge = length / options.blocks[axis];
              const double apart =
                  options.lower[axis] + ((block[axis] + 0.5) * edge) - ((lower[axis] + upper[axis]) / 2);
              gap[axis] = std::max(0.0, std::abs(axis == 2 ? apart : std::remainder(apart, length)) -
                                            ((edge + upper[axis] - lower[axis]) / 2));
            }
            return std::hypot(gap[0], gap[1], gap[2]) <= reach;
          }};
}

}  // namespace

Box::Box(const Settings& settings) {
  const Grid& grid = settings.grid;
  const double edge = grid.block_cells * grid.spacing;
  const int scale = grid.adaptive ? 1 : 1 << (grid.levels - 1);
  options = {
      .block_cells = grid.block_cells, .levels = grid.adaptive ? grid.levels : 1, .periodic = {true, true, false}};
  const std::set<Block> fine = finest_blocks(settings);
  Block shift{};  // from the run file's interior to the box
  for (int axis = 0; axis < 3; ++axis) {
    const int absorbing_cells = (axis == 2 ? 1 : 2) * grid.absorber;
    // These count blocks from the run file's interior.
    int from = 0;
    int to = blocks_for(grid.cells[axis] - absorbing_cells, grid.block_cells);
    if (settings.basin) {
      const Bowl bowl = with_margin(settings.basin->bowl, grid);
      const double centre = axis == 2 ? 0 : bowl.centre[axis] - grid.lower(axis);
      const int rings = grid.levels - 1;
      if (axis < 2) from = std::min(from, static_cast<int>(std::floor((centre - bowl.radii[axis]) / edge)) - rings);
      to = std::max(to, static_cast<int>(std::ceil((centre + bowl.radii[axis]) / edge)) + rings);
      for (const Block& block : grid.absorber > 0 ? fine : std::set<Block>()) {
        if (axis < 2) from = std::min(from, block[axis] - rings);
        to = std::max(to, block[axis] + 1 + rings);
      }
    }
    const int absorbing = blocks_for(absorbing_cells, grid.block_cells);
    const int before = axis == 2 ? 0 : absorbing / 2;
    first[axis] = scale * before;
    end[axis] = scale * (before + to - from);
    options.blocks[axis] = scale * (absorbing + to - from);
    options.lower[axis] = grid.lower(axis) + ((from - before) * edge);
    options.upper[axis] = grid.lower(axis) + ((to + absorbing - before) * edge);
    shift[axis] = before - from;
  }
  for (const Block& block : fine) {
    Block lower{};
    for (int axis = 0; axis < 3; ++axis)
      lower[axis] = ((scale * (block[axis] + shift[axis])) + options.blocks[axis]) % options.blocks[axis];
    for_each_block(lower, {lower[0] + scale, lower[1] + scale, lower[2] + scale},
                   [&](const Block& part) { finest.insert(part); });
  }
}

amr::Mesh<3> refined_mesh(const Box& box) {
  amr::Mesh<3> mesh(box.options);
  for (int level = 1; level < box.options.levels; ++level) {
    for (const Block& block : box.finest) mesh.refine(block);
    mesh.regrid();
  }
  return mesh;
}

Zones::Zones(const Settings& settings, const Box& box, const amr::Mesh<3>& mesh, double time)
    : all(reached(settings, mesh, time)),
      basin(mesh,
            [&](const Block& block) {
              return all.contains(block) && layers_at(box, block) == 0 &&
                     (box.finest.contains(block) || touches_finer(mesh, block));
            }),
      bedrock(mesh,
              [&](const Block& block) {
                return all.contains(block) && layers_at(box, block) == 0 && !basin.contains(block);
              }),
      sides(absorbing(settings, box, mesh, all, false)),
      corners(absorbing(settings, box, mesh, all, true)),
      lossy(mesh,
            [&](const Block& block) {
              return all.contains(block) && (layers_at(box, block) == 0 || is_lossy(settings, box, block));
            }),
      surface(mesh,
              [&](const Block& block) { return all.contains(block) && block[2] == 0 && layers_at(box, block) == 0; }) {}

}  // namespace seismic
