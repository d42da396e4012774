#include "model/mesh.hpp"

#include <algorithm>
#include <bit>

namespace model {

Mesh::Mesh(const MeshOptions& options) : options_(options) {
  const int finest = options.levels - 1;
  for (int axis = 0; axis < dimensions(); ++axis) tiles_[axis] = cells(axis, finest) / edge(finest);
  levels_.resize(count(tiles_), options.start_level);
  marks_.resize(levels_.size(), Mark::none);
}

Number Mesh::spacing(int axis, int level) const {
  return (Number{options_.upper[axis]} - options_.lower[axis]) / cells(axis, level);
}

Index Mesh::extent(int level, const Nodal& nodal) const {
  Index extent{1, 1, 1};
  for (int axis = 0; axis < dimensions(); ++axis)
    extent[axis] = cells(axis, level) + (nodal[axis] && !options_.periodic[axis] ? 1 : 0);
  return extent;
}

bool Mesh::has_blocks_at(int level) const { return std::ranges::find(levels_, level) != levels_.end(); }

std::int64_t Mesh::leaf_cells() const {
  std::int64_t total = 0;
  for (const auto& [corner, level] : blocks())
    total += count({edge(level), edge(level), dimensions() == 3 ? edge(level) : 1});
  return total;
}

Index Mesh::root_of(const Index& tile) const {
  const int side = tiles_[0] / options_.blocks[0];
  return {tile[0] / side, tile[1] / side, tile[2] / side};
}

Index Mesh::tile_of(int level, const Index& cell) const {
  // The shift rounds down, for negative cells too.
  const int shift = std::countr_zero(static_cast<unsigned>(edge(level)));
  const int side = tiles_in(level);
  return {(cell[0] * side) >> shift, (cell[1] * side) >> shift, (cell[2] * side) >> shift};
}

std::optional<int> Mesh::owner(int level, const Index& point, const Nodal& nodal) const {
  // A nodal value on a block's lower side touches the block below too.
  Index touched{1, 1, 1};
  for (int axis = 0; axis < dimensions(); ++axis)
    if (nodal[axis] && point[axis] % edge(level) == 0) touched[axis] = 2;

  int finest = -1;
  for_each_index(touched, [&](const Index& below) {
    if (const auto number = tile_number(tile_of(level, plus(point, {-below[0], -below[1], -below[2]}))))
      finest = std::max(finest, levels_[*number]);
  });
  if (finest < 0) return std::nullopt;
  return finest;
}

void Mesh::mark(const Index& tile, Mark mark) {
  Mark& strongest = marks_[flatten(block_at(tile, level(tile)).corner, tiles_)];
  strongest = std::max(strongest, mark);
}

void Mesh::mark_root(const Index& root, Mark mark) {
  const int side = tiles_in(0);
  for (const int number : tiles_within(0, {{root[0] * side, root[1] * side, root[2] * side}, 0}))
    marks_[number] = std::max(marks_[number], mark);
}

bool Mesh::regrid(int buffer, bool coarsen) {
  const std::vector<Block> all = blocks();
  const auto number_of = [&](const Block& block) { return flatten(block.corner, tiles_); };
  std::vector<int> targets(levels_.size(), -1);
  for (const Block& block : all)
    if (marks_[number_of(block)] == Mark::refine)
      for (const int near : tiles_within(buffer * tiles_in(block.level), block))
        targets[near] = std::max(targets[near], std::min(block.level + 1, options_.levels - 1));
  const auto target_of = [&](const Block& block) {
    int target = -1;
    for (const int number : tiles_within(0, block)) target = std::max(target, targets[number]);
    return target;
  };

  std::vector<int> risen = levels_;
  for (const Block& block : all)
    if (block.level < target_of(block)) set(risen, block, block.level + 1);
  for (std::vector<int> before; before != risen;) {
    before = risen;
    for (const Block& block : all)
      set(risen, block, std::max(before[number_of(block)], finest_around(before, block) - 1));
  }

  std::vector<int> would_be = risen;
  for (const Block& block : all)
    if (coarsen && marks_[number_of(block)] == Mark::coarsen && block.level > std::max(0, target_of(block)) &&
        finest_around(risen, block) == block.level)
      set(would_be, block, block.level - 1);
  // A block drops only with all that would merge with it.
  std::vector<int> next = risen;
  for (const Block& block : all) {
    const auto drops = [&](int number) { return levels_[number] == block.level && would_be[number] < block.level; };
    if (block.level > 0 && std::ranges::all_of(tiles_within(0, block_at(block.corner, block.level - 1)), drops))
      set(next, block, block.level - 1);
  }

  const bool changed = next != levels_;
  levels_ = next;
  std::ranges::fill(marks_, Mark::none);
  return changed;
}

int Mesh::tiles_in(int level) const { return tiles_[0] * edge(level) / cells(0, level); }

std::vector<Mesh::Block> Mesh::blocks() const {
  std::vector<Block> all;
  for_each_index(tiles_, [&](const Index& tile) {
    if (block_at(tile, level(tile)).corner == tile) all.push_back({tile, level(tile)});
  });
  return all;
}

Mesh::Block Mesh::block_at(const Index& tile, int level) const {
  const int side = tiles_in(level);
  return {{tile[0] / side * side, tile[1] / side * side, tile[2] / side * side}, level};
}

std::optional<int> Mesh::tile_number(Index tile) const {
  for (int axis = 0; axis < dimensions(); ++axis) {
    if (tile[axis] >= 0 && tile[axis] < tiles_[axis]) continue;
    if (!options_.periodic[axis]) return std::nullopt;
    tile[axis] = wrap(tile[axis], tiles_[axis]);
  }
  return flatten(tile, tiles_);
}

std::vector<int> Mesh::tiles_within(int distance, const Block& block) const {
  Index first = block.corner;
  Index extent{1, 1, 1};
  for (int axis = 0; axis < dimensions(); ++axis) {
    const int reach = std::min(distance, tiles_[axis]);
    first[axis] -= reach;
    extent[axis] = tiles_in(block.level) + (2 * reach);
  }
  std::vector<int> numbers;
  for_each_index(extent, [&](const Index& offset) {
    if (const auto number = tile_number(plus(first, offset))) numbers.push_back(*number);
  });
  return numbers;
}

int Mesh::finest_around(const std::vector<int>& levels, const Block& block) const {
  int finest = 0;
  for (const int near : tiles_within(1, block)) finest = std::max(finest, levels[near]);
  return finest;
}

void Mesh::set(std::vector<int>& levels, const Block& block, int level) const {
  for (const int number : tiles_within(0, block)) levels[number] = level;
}

}  // namespace model
