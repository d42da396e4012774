#include "model/mesh.hpp"

#include <algorithm>
#include <bit>

namespace model {

Mesh::Mesh(const MeshOptions& options)
    : options_(options), levels_(count(options.blocks), options.start_level), marks_(levels_.size(), Mark::none) {}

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
  for (const int level : levels_) total += count({edge(level), edge(level), dimensions() == 3 ? edge(level) : 1});
  return total;
}

Index Mesh::block_of(int level, const Index& cell) const {
  // The shift rounds down, for negative cells too.
  const int shift = std::countr_zero(static_cast<unsigned>(edge(level)));
  return {cell[0] >> shift, cell[1] >> shift, cell[2] >> shift};
}

std::optional<int> Mesh::owner(int level, const Index& point, const Nodal& nodal) const {
  // A nodal value on a block's lower side touches the block below too.
  const Index block = block_of(level, point);
  Index touched{1, 1, 1};
  for (int axis = 0; axis < dimensions(); ++axis)
    if (nodal[axis] && point[axis] == block[axis] * edge(level)) touched[axis] = 2;

  int finest = -1;
  for_each_index(touched, [&](const Index& below) {
    if (const auto number = block_number(plus(block, {-below[0], -below[1], -below[2]})))
      finest = std::max(finest, levels_[*number]);
  });
  if (finest < 0) return std::nullopt;
  return finest;
}

void Mesh::mark(const Index& block, Mark mark) {
  Mark& strongest = marks_[flatten(block, options_.blocks)];
  strongest = std::max(strongest, mark);
}

bool Mesh::regrid(int buffer, bool coarsen) {
  std::vector<int> risen = levels_;
  std::vector<bool> may_coarsen(levels_.size(), coarsen);
  for_each_index(options_.blocks, [&](const Index& block) {
    if (marks_[flatten(block, options_.blocks)] != Mark::refine) return;
    const int target = std::min(level(block) + 1, options_.levels - 1);
    for (const int near : blocks_within(buffer, block)) {
      if (levels_[near] < target) risen[near] = levels_[near] + 1;
      if (levels_[near] <= target) may_coarsen[near] = false;
    }
  });

  for (std::vector<int> before; before != risen;) {
    before = risen;
    for_each_index(options_.blocks, [&](const Index& block) {
      int& own = risen[flatten(block, options_.blocks)];
      own = std::max(own, finest_neighbour(before, block) - 1);
    });
  }

  std::vector<int> next = risen;
  for_each_index(options_.blocks, [&](const Index& block) {
    const int number = flatten(block, options_.blocks);
    const bool wants_to = marks_[number] == Mark::coarsen && may_coarsen[number] && risen[number] == levels_[number];
    if (wants_to && risen[number] > 0 && finest_neighbour(risen, block) <= risen[number]) --next[number];
  });

  const bool changed = next != levels_;
  levels_ = next;
  std::ranges::fill(marks_, Mark::none);
  return changed;
}

std::optional<int> Mesh::block_number(Index block) const {
  for (int axis = 0; axis < dimensions(); ++axis) {
    if (block[axis] >= 0 && block[axis] < options_.blocks[axis]) continue;
    if (!options_.periodic[axis]) return std::nullopt;
    block[axis] = wrap(block[axis], options_.blocks[axis]);
  }
  return flatten(block, options_.blocks);
}

std::vector<int> Mesh::blocks_within(int distance, const Index& block) const {
  std::vector<int> numbers;
  for_each_offset(dimensions(), distance, [&](const Index& offset) {
    if (const auto number = block_number(plus(block, offset))) numbers.push_back(*number);
  });
  return numbers;
}

int Mesh::finest_neighbour(const std::vector<int>& levels, const Index& block) const {
  int finest = 0;
  for (const int near : blocks_within(1, block)) finest = std::max(finest, levels[near]);
  return finest;
}

}  // namespace model
