#include "seismic/refinement.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace seismic {
namespace {

/// In the coarsest cells. Within it, a stencil at a coarse-fine interface would read a basin's sediment.
constexpr int margin_in_cells = 2;

/// The levels of blocks that are counted from the corner of the run file's interior, and may lie beyond its box.
class Levels {
 public:
  explicit Levels(const Grid& grid) : grid_(&grid) {}

  [[nodiscard]] int at(const Block& block) const {
    const auto found = all_.find(wrapped(block));
    return found == all_.end() ? 0 : found->second;
  }
  [[nodiscard]] const std::map<Block, int>& refined() const { return all_; }

  /// Each ring of blocks around it is at most a level coarser.
  void raise(const Block& block, int level) {
    if (block[2] < 0 || level <= at(block)) return;
    all_[wrapped(block)] = level;
    for_each_around(block, [&](const Block& other) { raise(other, level - 1); });
  }

  /// Gives the finest level to the blocks around any source that lies near a coarse-fine interface. The stresses around
  /// a source are steep, and an interface would turn some of them into a force.
  void take_in(const Settings& settings) {
    if (settings.refines == Refines::nothing_else) return;
    // The blocks of one source may bring an interface near another.
    for (bool changed = !all_.empty(); std::exchange(changed, false);)
      for (const Earthquake& source : settings.sources) {
        const Bounds point{source.position, source.position};
        const int cells = settings.refines == Refines::sources ? 2 : (at(blocks_over(point).first) == 0 ? 6 : 4);
        const auto [first, end] = blocks_over(point.grown(cells * grid_->spacing));
        bool differ = false;
        for_each_block(first, end, [&, level = at(first)](const Block& block) { differ |= at(block) != level; });
        if (differ) for_each_block(first, end, [&](const Block& block) { raise(block, grid_->levels - 1); });
        changed |= differ;
      }
  }

  /// Without an absorber, the box cannot grow downwards.
  [[nodiscard]] std::pair<Block, Block> blocks_over(const Bounds& bounds) const {
    Block first{};
    Block end{};
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = static_cast<int>(std::floor((bounds.lower[axis] - grid_->lower(axis)) / grid_->edge()));
      end[axis] = static_cast<int>(std::ceil((bounds.upper[axis] - grid_->lower(axis)) / grid_->edge()));
    }
    first[2] = std::max(first[2], 0);
    if (grid_->absorber == 0) end[2] = std::min(end[2], grid_->interior_blocks(2));
    return {first, end};
  }

 private:
  [[nodiscard]] Block wrapped(Block block) const {
    for (int axis = 0; grid_->absorber == 0 && axis < 2; ++axis) {
      const int count = grid_->interior_blocks(axis);
      block[axis] = (block[axis] % count + count) % count;
    }
    return block;
  }

  const Grid* grid_;
  std::map<Block, int> all_;
};

Bounds around_basin(const Settings& settings) {
  const auto& [centre, radii] = settings.earth.basin->bowl;
  Bounds bounds{{centre[0] - radii[0], centre[1] - radii[1], settings.grid.corner[2]},
                {centre[0] + radii[0], centre[1] + radii[1], radii[2]}};
  bounds.upper[2] += settings.earth.ground_in(bounds).greatest;
  return bounds.grown(margin_in_cells * settings.grid.spacing);
}

/// The blocks of the box, counted from the corner of the run file's interior.
struct Extent {
  Block first{};  ///< of the interior
  Block end{};
  Block before{};  ///< the absorber's blocks on each side
  Block after{};

  [[nodiscard]] Block outer_first() const { return {first[0] - before[0], first[1] - before[1], 0}; }
  [[nodiscard]] Block outer_end() const { return {end[0] + after[0], end[1] + after[1], end[2] + after[2]}; }
};

/// Requires the levels of the basin and its sources.
Extent extent_of(const Settings& settings, const Levels& levels) {
  const Grid& grid = settings.grid;
  const bool is_layered = settings.earth.is_layered();
  Extent extent;
  for (int axis = 0; axis < 3; ++axis) {
    int& from = extent.first[axis];
    int& to = extent.end[axis] = grid.interior_blocks(axis);
    if (settings.earth.basin && is_layered) {
      const Bounds bounds = around_basin(settings);
      const auto blocks = [&](double at) { return (at - grid.lower(axis)) / grid.edge(); };
      const int rings = grid.levels - 1;
      if (axis < 2) from = std::min(from, static_cast<int>(std::floor(blocks(bounds.lower[axis]))) - rings);
      to = std::max(to, static_cast<int>(std::ceil(blocks(bounds.upper[axis]))) + rings);
      for (const auto& [block, level] : levels.refined()) {
        if (grid.absorber == 0) break;
        if (axis < 2) from = std::min(from, block[axis] - 1);
        to = std::max(to, block[axis] + 2);
      }
    }
    const int both = axis < 2 && is_layered ? grid.blocks_for(2 * grid.absorber)
                                            : (axis < 2 ? 2 : 1) * grid.blocks_for(grid.absorber);
    extent.before[axis] = axis == 2 ? 0 : both / 2;
    extent.after[axis] = both - extent.before[axis];
  }
  return extent;
}

/// The margins are in the finest cells. Rock has some mass up to 2 above the ground. Below it the differences have a
/// lower order down to 3, and the filter and the prolongation at a coarse-fine interface reach 6 up.
Root contents_of(const Settings& settings, const Bounds& bounds) {
  if (!settings.earth.has_ground()) return {};
  const double h = settings.grid.finest_spacing();
  const Depths near = settings.earth.ground_in(bounds.grown(3 * h));
  const bool has_rock = bounds.upper[2] > near.least - (2.5 * h);
  return {.has_rock = has_rock,
          .has_ground = has_rock && bounds.lower[2] < settings.earth.ground_in(bounds.grown(7 * h)).greatest + (7 * h),
          .has_water = settings.earth.sea && near.greatest > 0 && bounds.upper[2] > h / 2 &&
                       bounds.lower[2] < near.greatest + (3 * h)};
}

/// The ground and the sea have the finest level, and so has the air beside them, which costs nothing and spares them
/// a coarse-fine interface.
void refine_for_medium(const Settings& settings, const Extent& extent, Levels& levels) {
  const Grid& grid = settings.grid;
  std::map<Block, Root> roots;
  for_each_block(extent.outer_first(), extent.outer_end(), [&](const Block& block) {
    const Root root = roots[block] = contents_of(settings, grid.bounds(block));
    if (root.has_ground || root.has_water)
      levels.raise(block, grid.levels - 1);
    else if (root.has_rock && grid.levels > 1)
      levels.raise(block, settings.level_for(settings.earth.slowest_speed(grid.bounds(block))));
  });
  const Block first = extent.outer_first();
  const Block end = extent.outer_end();
  for (const auto& [block, root] : roots)
    if (root.has_ground || root.has_water)
      for_each_around(block, [&](Block other) {
        for (int axis = 0; grid.absorber == 0 && axis < 2; ++axis)
          other[axis] = (other[axis] + end[axis] - first[axis]) % end[axis];
        if (roots.contains(other) && !roots.at(other).has_rock) levels.raise(other, grid.levels - 1);
      });
}

}  // namespace

Box::Box(const Settings& settings) {
  const Grid& grid = settings.grid;
  const Earth& earth = settings.earth;
  Levels levels(grid);
  if (earth.basin) {
    const auto [from, to] = levels.blocks_over(around_basin(settings));
    for_each_block(from, to, [&](const Block& block) {
      if (earth.meets_basin(grid.bounds(block), margin_in_cells * grid.spacing)) levels.raise(block, grid.levels - 1);
    });
    levels.take_in(settings);
  }
  const Extent extent = extent_of(settings, levels);
  refine_for_medium(settings, extent, levels);
  levels.take_in(settings);

  const int scale = grid.adaptive ? 1 : 1 << (grid.levels - 1);
  const bool joins = earth.is_layered() || grid.absorber == 0;
  const Block corner = extent.outer_first();
  options = {.block_cells = grid.block_cells,
             .levels = grid.adaptive ? grid.levels : 1,
             .lower = grid.bounds(corner).lower,
             .upper = grid.bounds(extent.outer_end()).lower,
             .periodic = {joins, joins, false}};
  for (int axis = 0; axis < 3; ++axis) {
    first[axis] = scale * (extent.first[axis] - corner[axis]);
    end[axis] = scale * (extent.end[axis] - corner[axis]);
    options.blocks[axis] = scale * (extent.outer_end()[axis] - corner[axis]);
  }
  for_each_block({}, options.blocks, [&](const Block& block) {
    Root& root = roots_.emplace_back(contents_of(settings, bounds(block)));
    if (grid.adaptive) root.level = levels.at({block[0] + corner[0], block[1] + corner[1], block[2]});
    // Only a basin's kernels are compiled for blocks of over 32 cells.
    if (root.level > 1 && (layers_at(block) > 0 || earth.has_ground()))
      options.max_block_cells = std::max(32, grid.block_cells);
    const double slowest = std::min({earth.slowest_speed(bounds(block)), root.has_water ? earth.sea->vp : HUGE_VAL,
                                     earth.meets_basin(bounds(block), 0) ? earth.basin->material.vs : HUGE_VAL});
    trusted_frequency = std::min(trusted_frequency, slowest * scale / (6 * grid.spacing_at(root.level)));
  });
  mark_stored(settings);
}

void Box::mark_stored(const Settings& settings) {
  const double margin = margin_in_cells * settings.grid.spacing;
  for_each_block({}, options.blocks, [&](const Block& block) {
    Root& own = roots_[number_of(block)];
    const Bounds near = bounds(block).grown(margin);
    own.is_stored = own.has_ground || !settings.earth.is_level(near.lower[2], near.upper[2]) ||
                    settings.earth.meets_basin(bounds(block), margin);
    for_each_around(block, [&](Block other) {
      for (int axis = 0; axis < 3; ++axis)
        other[axis] = options.periodic[axis] ? (other[axis] + options.blocks[axis]) % options.blocks[axis]
                                             : std::clamp(other[axis], 0, options.blocks[axis] - 1);
      own.is_stored |= root(other).level > 0;
    });
    own.is_stored &= own.has_rock;
  });
}

std::size_t Box::number_of(const Block& block) const {
  return block[0] + (options.blocks[0] * (block[1] + (static_cast<std::size_t>(options.blocks[1]) * block[2])));
}

Bounds Box::bounds(const Block& block) const {
  Bounds made{};
  for (int axis = 0; axis < 3; ++axis) {
    const double edge = (options.upper[axis] - options.lower[axis]) / options.blocks[axis];
    made.lower[axis] = options.lower[axis] + (block[axis] * edge);
    made.upper[axis] = made.lower[axis] + edge;
  }
  return made;
}

int Box::layers_at(const Block& block) const {
  int count = 0;
  for (int axis = 0; axis < 3; ++axis) count += block[axis] < first[axis] || block[axis] >= end[axis] ? 1 : 0;
  return count;
}

double Box::spacing_at(const Place& position) const {
  const double edge = (options.upper[0] - options.lower[0]) / options.blocks[0];
  Block block{};
  for (int axis = 0; axis < 3; ++axis) {
    const int at = static_cast<int>((position[axis] - options.lower[axis]) / edge);
    block[axis] = options.periodic[axis] ? at % options.blocks[axis] : std::min(at, options.blocks[axis] - 1);
  }
  return edge / (options.block_cells << root(block).level);
}

amr::Mesh<3> refined_mesh(const Box& box) {
  amr::Mesh<3> mesh(box.options);
  for (int level = 1; level < box.options.levels; ++level) {
    for_each_block({}, box.options.blocks, [&](const Block& block) {
      if (box.root(block).level >= level) mesh.refine(block);
    });
    mesh.regrid({.coarsen = false});
  }
  return mesh;
}

}  // namespace seismic
