#include <algorithm>

#include <amr/detail/float_mode.hpp>
#include "device/cpu/cpu.hpp"
#include "device/cpu/threads.hpp"
#include "device/cpu/traps.hpp"

namespace amr::detail {
namespace {

/// Starting a tile or an upper side costs about as much as this many cells.
constexpr std::int64_t start_cost = 32;

/// Blocks that take the same loops.
struct Tiling {
  CellWork work;
  const CpuVariant* variant;
  std::int64_t tiles_per_block;
  std::size_t first_partial;
};

/// Non-temporal stores are not ordered with the others.
void finish_streaming() {
#ifdef __x86_64__
  __builtin_ia32_sfence();
#endif
}

/// The tiles of a block are summed in their fixed order.
Outcome fold_tiles(const Launch& launch, std::span<const Tiling> tilings, const Partial* tile) {
  const KernelFloatMode mode;
  const KernelInfo& kernel = *launch.kernel;
  const int components = kernel.result.element.components;
  Outcome outcome;
  if (kernel.reduction != Reduction::tag) outcome.totals.resize(components);
  for (const Tiling& tiling : tilings) {
    const std::int64_t count = tiling.tiles_per_block * components;
    for (std::size_t block = 0; block < tiling.work.blocks.size(); ++block, tile += count) {
      if (kernel.reduction == Reduction::tag)
        outcome.tags.push_back(static_cast<int>(std::ranges::max(std::span(tile, count), {}, &Partial::whole).whole));
      for (int c = 0; c < std::ssize(outcome.totals); ++c) {
        Partial part = tile[c];
        for (std::int64_t at = c + components; at < count; at += components)
          if (kernel.reduction == Reduction::sum)
            part = {part.whole + tile[at].whole, part.real + tile[at].real};
          else
            outcome.totals[c].take(tile[at], kernel.reduction, kernel.result, PlainWords{});
        outcome.totals[c].take(part, kernel.reduction, kernel.result, PlainWords{});
      }
    }
  }
  return outcome;
}

bool must_share_fluxes(const Launch& launch, const cpu::Kernel& code, const LevelGrid& grid, const Block& block) {
  for (std::size_t number = 0; number < launch.fluxes.size(); ++number) {
    const int axis = launch.kernel->fluxes[number].axis;
    const std::int64_t* sides = launch.fluxes[number].table + (2 * std::int64_t{block.slot});
    if ((block.interfaces != 0 && (sides[0] >= 0 || sides[1] >= 0)) ||
        (code.fluxes_know_points && grid.periodic[axis] &&
         (block.position[axis] + 1) * grid.edge(axis) == grid.cells[axis]))
      return true;
  }
  return false;
}

/// Calls `take(part, variant)` for runs of the blocks, in their order.
template <class Take>
void choose_variants(const Launch& launch, const CellWork& work, Take take) {
  const cpu::Kernel& code = *code_for<cpu::Kernel>(*launch.kernel);
  const int size = std::min(work.grid->edge_log2 - 2, cpu_variant_count - 1);
  if (code.unshared[size].run == nullptr) return take(work, code.cells[size]);
  for (std::span<const Block> left = work.blocks; !left.empty();) {
    const auto shares = [&](const Block& block) { return must_share_fluxes(launch, code, *work.grid, block); };
    const bool is_shared = shares(left.front());
    const auto end = std::ranges::find(left, !is_shared, shares);
    take(CellWork{work.grid, {left.begin(), end}}, (is_shared ? code.cells : code.unshared)[size]);
    left = {end, left.end()};
  }
}

}  // namespace

Outcome Cpu::run(const Launch& launch) {
  const KernelInfo& kernel = *launch.kernel;
  std::vector<WorkGroup> groups;
  std::vector<Tiling> tilings;
  groups.reserve(launch.cells.size() + launch.upper_sides.size());
  tilings.reserve(launch.cells.size());
  std::size_t scratch_bytes = 0;
  std::size_t partial_count = 0;
  std::int64_t cell_count = 0;
  const auto add_cells = [&](const CellWork& work, const CpuVariant& variant) {
    std::int64_t tiles = 1;
    for (int axis = 0; axis < dimensions_of(*work.grid); ++axis)
      tiles *= ((work.grid->edge(axis) - 1) / variant.tile[axis]) + 1;
    tilings.push_back({work, &variant, tiles, partial_count});
    groups.push_back({std::ssize(work.blocks) * tiles, (points_in(*work.grid, 0) / tiles) + start_cost});
    scratch_bytes = std::max(scratch_bytes, variant.scratch_bytes);
    cell_count += std::ssize(work.blocks) * points_in(*work.grid, 0);
    partial_count += groups.back().items * kernel.result.element.components;
  };
  for (const CellWork& work : launch.cells) choose_variants(launch, work, add_cells);
  for (const UpperSideWork& work : launch.upper_sides)
    groups.push_back({std::ssize(work.blocks), (4 * points_in(*work.grid, work.sides)) + start_cost});

  std::vector<Partial> partials(partial_count);
  const auto run_items = [&](std::size_t group, std::int64_t first, std::int64_t last, std::byte* scratch,
                             Caching caching) {
    if (group < tilings.size()) {
      const CellWork& work = tilings[group].work;
      tilings[group].variant->run({work.grid, work.blocks.data(), first, last, groups[group].items,
                                   launch.fields.data(), launch.fluxes.data(), launch.arguments.data(), scratch,
                                   partials.data() + tilings[group].first_partial, caching});
      if (caching == Caching::past) finish_streaming();
    } else {
      const UpperSideWork& work = launch.upper_sides[group - tilings.size()];
      const KernelInfo& own = work.flux < 0 ? kernel : *kernel.fluxes[work.flux].on_faces;
      code_for<cpu::Kernel>(own)->upper_faces({work.grid, work.blocks.data(), work.sides, work.shift, first, last,
                                               work.fields.data(), launch.arguments.data()});
    }
  };
  caching_.run(kernel, cell_count, [&](Caching caching) {
    share_work(groups, scratch_bytes,
               [&](std::size_t group, std::int64_t first, std::int64_t last, std::byte* scratch) {
                 run_users_code([&] { run_items(group, first, last, scratch, caching); });
               });
  });
  throw_if_trapped(kernel.name);
  return partials.empty() ? Outcome{} : fold_tiles(launch, tilings, partials.data());
}

}  // namespace amr::detail
