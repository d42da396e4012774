#include "mesh/layout.hpp"

#include <utility>

namespace amr::detail {
namespace {

LevelGrid make_grid(const Domain& domain, int level, const std::int8_t* block_levels, Fault* fault) {
  LevelGrid grid{level, domain.edge_log2(0, level), domain.blocks, {}, domain.periodic, domain.lower, {}, block_levels,
                 fault};
  for (int axis = 0; axis < 3; ++axis) {
    grid.cells[axis] = domain.cells(axis, level);
    grid.spacing[axis] = domain.spacing(axis, level);
  }
  return grid;
}

}  // namespace

Layout::Layout(Processor& processor, const Domain& domain, std::vector<std::int8_t> levels)
    : domain_(domain),
      levels_(processor, std::move(levels)),
      fault_(processor.allocate(sizeof(Fault))),
      slots_(domain.block_count()) {
  for (int level = 0; level < domain.levels; ++level)
    grids_.push_back(make_grid(domain, level, levels_.device().data(), reinterpret_cast<Fault*>(fault_.get())));
  order_blocks(processor);
  find_rims(processor);
}

Fault Layout::take_fault(Processor& processor) const {
  Fault fault{};
  processor.fetch(fault_.get(), std::as_writable_bytes(std::span(&fault, 1)));
  const Fault none{};
  if (fault.happened != 0) processor.refresh(fault_, std::as_bytes(std::span(&none, 1)));
  return fault;
}

void Layout::order_blocks(Processor& processor) {
  std::vector<Block> blocks;
  blocks.reserve(domain_.block_count());
  std::vector<std::size_t> counts(domain_.levels);
  for (int level = domain_.levels - 1; level >= 0; --level)
    for (int number = 0; number < domain_.block_count(); ++number) {
      if (levels()[number] != level) continue;
      Block block{leaf_cells_, domain_.position(number), static_cast<int>(blocks.size()), 0};
      domain_.for_each_neighbour(block.position, [&](int direction, int other) {
        if (levels()[other] != level) block.jumps |= 1U << direction;
      });
      slots_[number] = block.slot;
      leaf_cells_ += volume(domain_.region(block.position, level).size);
      blocks.push_back(block);
      ++counts[level];
    }
  blocks_ = {processor, std::move(blocks)};

  std::size_t first = 0;
  for (int level = domain_.levels - 1; level >= 0; first += counts[level--])
    if (counts[level] > 0) cell_work_.push_back({&grids_[level], blocks_.device().subspan(first, counts[level])});
}

bool Layout::has_rim(const Block& block, Axes sides) const {
  Index step{};
  for (int axis = 0; axis < 3; ++axis) {
    const bool on_wall = domain_.has_walls(axis) && block.position[axis] == domain_.blocks[axis] - 1;
    step[axis] = has(sides, axis) && !on_wall ? 1 : 0;
  }
  if (step == Index{}) return true;
  if (block.jumps == 0) return false;
  return level(domain_.neighbour(block.position, step).value_or(block.position)) < level(block.position);
}

void Layout::find_rims(Processor& processor) {
  for (Axes sides = 1; sides < 1U << domain_.dimensions; ++sides) {
    std::size_t slot = 0;
    for (const CellWork& work : cell_work_) {
      std::vector<Block> owners;
      for (const std::size_t end = slot + work.blocks.size(); slot < end; ++slot)
        if (has_rim(blocks()[slot], sides)) owners.push_back(blocks()[slot]);
      if (!owners.empty()) rim_groups_.push_back({sides, work.grid->level, {processor, std::move(owners)}});
    }
  }
}

}  // namespace amr::detail
