#include "mesh/block_allocator.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace amr::detail {
namespace {

std::vector<Stretch> joined(std::vector<Stretch> gaps) {
  std::ranges::sort(gaps, {}, &Stretch::offset);
  std::vector<Stretch> longer;
  for (const Stretch& gap : gaps)
    if (!longer.empty() && longer.back().offset + longer.back().size == gap.offset)
      longer.back().size += gap.size;
    else
      longer.push_back(gap);
  return longer;
}

/// Each new block takes the smallest gap that holds it. Returns whether all found one.
bool fill_gaps(std::span<Stretch> blocks, std::vector<Stretch>& gaps) {
  std::set<std::pair<std::int64_t, std::int64_t>> by_size;
  for (const Stretch& gap : gaps) by_size.emplace(gap.size, gap.offset);
  for (Stretch& block : blocks) {
    if (block.offset != Stretch::nowhere) continue;
    const auto found = by_size.lower_bound({block.size, 0});
    if (found == by_size.end()) return false;
    const auto [size, offset] = by_size.extract(found).value();
    block.offset = offset;
    if (size > block.size) by_size.emplace(size - block.size, offset + block.size);
  }
  gaps.clear();
  for (const auto& [size, offset] : by_size) gaps.push_back({offset, size});
  return true;
}

/// Prefetches run on past the end of a block, so one that does not follow the block before it starts slowly.
std::int64_t out_of_turn(std::span<const Stretch> blocks) {
  std::int64_t scalars = 0;
  for (std::int64_t end = 0; const Stretch& block : blocks)
    if (std::exchange(end, block.offset + block.size) != block.offset) scalars += block.size;
  return scalars;
}

}  // namespace

BlockAllocator allocate_blocks(std::span<Stretch> blocks, const BlockAllocator& earlier,
                               std::span<const Stretch> vacated) {
  std::int64_t used = 0;
  std::int64_t arriving = 0;
  for (const Stretch& block : blocks) {
    used += block.size;
    if (block.offset == Stretch::nowhere) arriving += block.size;
  }

  std::vector<Stretch> gaps = earlier.gaps;
  if (earlier.size <= used + (used / 5) && fill_gaps(blocks, gaps) && out_of_turn(blocks) <= used / 2) {
    gaps.insert(gaps.end(), vacated.begin(), vacated.end());
    return {earlier.size, joined(std::move(gaps)), true};
  }

  for (std::int64_t end = 0; Stretch & block : blocks) block.offset = std::exchange(end, end + block.size);
  // Only a change that a gap would have held is a reason to leave one.
  const std::int64_t spare = used / 8;
  if (spare == 0 || arriving > spare) return {used};
  return {used + spare, {{used, spare}}};
}

}  // namespace amr::detail
