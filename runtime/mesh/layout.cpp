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

Layout::Layout(Backend& backend, const Domain& domain, Assignment assignment, const Layout* earlier)
    : domain_(domain),
      levels_(backend, std::move(assignment.levels)),
      owners_(std::move(assignment.owners)),
      rank_(assignment.rank),
      fault_(backend.allocate(sizeof(Fault))),
      slots_(domain.block_count(), -1) {
  for (int level = 0; level < domain.levels; ++level)
    grids_.push_back(make_grid(domain, level, levels_.device().data(), reinterpret_cast<Fault*>(fault_.get())));
  order_blocks(backend, assignment.sets_border_apart && is_shared(), earlier);
  find_upper_sides(backend);
}

Fault Layout::take_fault(Backend& backend) const {
  Fault fault{};
  backend.fetch(fault_.get(), std::as_writable_bytes(std::span(&fault, 1)));
  const Fault none{};
  if (fault.guard != 0) backend.refresh(fault_, std::as_bytes(std::span(&none, 1)));
  return fault;
}

void Layout::place_blocks(std::span<Block> blocks, const Layout* earlier) {
  std::vector<Stretch> stretches;
  stretches.reserve(blocks.size());
  for (const Block& block : blocks) stretches.push_back({Stretch::nowhere, cells_at(level(block.position))});
  std::vector<Stretch> vacated;
  for (const Block& block : earlier != nullptr ? earlier->blocks() : std::span<const Block>()) {
    const int number = domain_.number(block.position);
    if (slots_[number] >= 0 && levels()[number] == earlier->levels()[number])
      stretches[slots_[number]].offset = block.offset;
    else
      vacated.push_back({block.offset, cells_at(earlier->levels()[number])});
  }
  allocator_ = allocate_blocks(stretches, earlier != nullptr ? earlier->allocator_ : BlockAllocator{}, vacated);
  whole_.room = allocator_.size;
  for (Block& block : blocks) {
    block.offset = stretches[block.slot].offset;
    whole_.cells += stretches[block.slot].size;
  }
}

void Layout::order_blocks(Backend& backend, bool sets_border_apart, const Layout* earlier) {
  std::vector<std::int64_t> counts(domain_.levels);
  std::vector<std::vector<Block>> runs(2 * counts.size());
  for (int number = 0; number < domain_.block_count(); ++number) {
    const int level = levels()[number];
    ++counts[level];
    if (is_shared() && owners_[number] != rank_) continue;
    Block block{0, domain_.position(number), 0, 0};
    bool on_border = false;
    domain_.for_each_neighbour(block.position, [&](int direction, int other) {
      block.interfaces |= static_cast<unsigned>(levels()[other] != level) << direction;
      on_border |= sets_border_apart && owners_[other] != rank_;
    });
    runs[((on_border ? 2 : 1) * domain_.levels) - 1 - level].push_back(block);
  }
  for (int level = domain_.levels - 1; level >= 0; --level) {
    if (counts[level] > 0) levels_in_use_.push_back(level);
    leaf_cells_ += counts[level] * cells_at(level);
  }

  std::vector<Block> blocks;
  for (const std::vector<Block>& run : runs) blocks.insert(blocks.end(), run.begin(), run.end());
  for (int slot = 0; Block & block : blocks) slots_[domain_.number(block.position)] = block.slot = slot++;
  place_blocks(blocks, earlier);
  whole_.blocks = {backend, std::move(blocks)};

  std::size_t first = 0;
  for (std::size_t number = 0; number < runs.size(); ++number) {
    if (runs[number].empty()) continue;
    whole_.cell_work.push_back(
        {&grids_[level(runs[number].front().position)], whole_.blocks.device().subspan(first, runs[number].size())});
    first += runs[number].size();
    if (number >= counts.size()) continue;
    inner_blocks_ = static_cast<int>(first);
    whole_.inner_runs = whole_.cell_work.size();
  }
}

bool Layout::has_upper_side(const Index& block, Axes sides) const {
  Index step{};
  for (int axis = 0; axis < 3; ++axis) {
    const bool on_boundary = domain_.has_boundaries(axis) && block[axis] == domain_.blocks[axis] - 1;
    step[axis] = has(sides, axis) && !on_boundary ? 1 : 0;
  }
  if (step == Index{}) return true;
  return level(domain_.neighbour(block, step).value_or(block)) < level(block);
}

void Layout::find_upper_sides(Backend& backend) {
  for (Axes sides = 1; sides < 1U << domain_.dimensions; ++sides) {
    std::vector<std::vector<Block>> by_level(domain_.levels);
    const int beyond = direction_number(has(sides, 0), has(sides, 1), has(sides, 2));
    for (const Block& block : blocks()) {
      // Most blocks are passed over at once.
      bool may_have = ((block.interfaces >> beyond) & 1U) != 0;
      for (int axis = 0; axis < 3; ++axis)
        may_have |= has(sides, axis) && block.position[axis] == domain_.blocks[axis] - 1;
      if (may_have && has_upper_side(block.position, sides)) by_level[level(block.position)].push_back(block);
    }
    for (const int used : levels_in_use_)
      if (is_shared() || !by_level[used].empty())
        whole_.upper_side_groups.push_back({sides, used, {backend, std::move(by_level[used])}});
  }
}

}  // namespace amr::detail
