// A group first runs on the interior of each level, whose halos need nothing but neighbours and boundary conditions.
// Its launches then run one by one on the blocks that are left, as they would without a chain.
#include "launch/held_calls.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "device/profile.hpp"
#include "fail.hpp"
#include "launch/execute.hpp"
#include "launch/group_bindings.hpp"

namespace amr::detail {
namespace {

struct Pace {
  Bands bands;
  int lag_limit;
};

/// From the fastest to the one that needs the least cache.
constexpr std::array<Pace, 4> paces{{{{32, 4}, 7}, {{16, 4}, 7}, {{16, 2}, 5}, {{8, 2}, max_reach}}};

/// What a thread comes back to, between the first launch of a group and its last.
std::size_t window_bytes(const CallGroup& group, Bands bands, const MeshState& mesh) {
  std::size_t width = 0;
  for (const CellWork& run : mesh.layout().whole().cell_work)
    width = std::max(width, std::min<std::size_t>(run.grid->cells[0], run.blocks.size() << run.grid->edge_log2));
  const int planes = mesh.domain().dimensions == 3 ? bands.planes + group.greatest_lag[2] : 1;
  return width * (bands.rows + group.greatest_lag[1]) * planes * group.bytes_per_cell;
}

std::pair<CallGroup, Bands> plan_group(std::span<const HeldCall> calls, const MeshState& mesh,
                                       std::size_t cache_bytes) {
  for (const Pace& pace : std::span(paces).first(paces.size() - 1))
    if (CallGroup group = first_group(calls, pace.lag_limit); window_bytes(group, pace.bands, mesh) <= cache_bytes)
      return {std::move(group), pace.bands};
  return {first_group(calls, paces.back().lag_limit), paces.back().bands};
}

/// The blocks that a launch with some lag has left out.
class LeftBlocks {
 public:
  LeftBlocks(const Selection& whole, std::span<const std::uint8_t> depths, std::span<const int> grouped_levels,
             int lag) {
    blocks_.reserve(depths.size());  // the runs point into it
    for (std::size_t number = 0; number < whole.cell_work.size(); ++number) {
      const CellWork& run = whole.cell_work[number];
      const bool was_grouped = std::ranges::count(grouped_levels, run.grid->level) > 0;
      const std::size_t first = blocks_.size();
      for (const Block& block : run.blocks)
        if (!was_grouped || depths[block.slot] <= lag) blocks_.push_back(block);
      if (first == blocks_.size()) continue;
      runs_.push_back({run.grid, std::span(blocks_).subspan(first)});
      cells_ += std::ssize(runs_.back().blocks) * points_in(*run.grid, 0);
      if (number < whole.inner_runs) inner_runs_ = runs_.size();
    }
  }

  [[nodiscard]] Remainder remainder() const { return {runs_, inner_runs_, cells_}; }

 private:
  std::vector<Block> blocks_;
  std::vector<CellWork> runs_;
  std::size_t inner_runs_ = 0;
  std::int64_t cells_ = 0;
};

/// Returns the levels on which it has run.
std::vector<int> run_on_interiors(const CallGroup& group, Bands bands, MeshState& mesh, Caches caches) {
  std::vector<int> levels;
  const Selection& whole = mesh.layout().whole();
  const bool fits_in_cache = whole.cells * group.bytes_per_cell <= caches.bytes_each * caches.count;
  if (group.launches.size() < 2 || fits_in_cache) return levels;
  const std::span<const std::uint8_t> depths = mesh.planned().depths(group.avoids_boundaries);
  for (const CellWork& run : std::span(whole.cell_work).first(whole.inner_runs)) {
    if (std::ranges::all_of(run.blocks, [&](const Block& block) { return depths[block.slot] == 0; })) continue;
    const Timed timed(mesh.backend(), "(chain)");
    const GroupBindings bindings(group, mesh);
    if (mesh.backend().run(
            LaunchGroup{bindings.launches(), run, depths, mesh.domain().periodic, group.greatest_lag, bands}))
      levels.push_back(run.grid->level);
  }
  return levels;
}

void run_group(const CallGroup& group, Bands bands, MeshState& mesh, Caches caches) {
  const std::vector<int> levels = mesh.comm().or_abort([&] { return run_on_interiors(group, bands, mesh, caches); });
  std::map<int, LeftBlocks> left_by_lag;
  auto launch = group.launches.begin();
  for (const HeldCall& call : group.calls) {
    if (call.kernel == nullptr) {
      run_swap(*call.fields[0], *call.fields[1]);
    } else if (levels.empty()) {
      run_held_launch(*call.kernel, call.fields, call.arguments, nullptr);
    } else {
      const int lag = launch++->block_lag;
      const auto left =
          left_by_lag
              .try_emplace(lag, mesh.layout().whole(), mesh.planned().depths(group.avoids_boundaries), levels, lag)
              .first;
      const Remainder remainder = left->second.remainder();
      run_held_launch(*call.kernel, call.fields, call.arguments, &remainder);
    }
  }
}

}  // namespace

void run_in_groups(std::span<const HeldCall> calls, Caches caches) {
  MeshState& mesh = *calls[0].fields[0]->mesh();
  try {
    while (!calls.empty()) {
      const auto [group, bands] = plan_group(calls, mesh, caches.bytes_each);
      run_group(group, bands, mesh, caches);
      calls = calls.subspan(group.calls.size());
    }
  } catch (const std::bad_alloc&) {
    for (const HeldCall& call : calls)
      for (FieldState* field : call.fields) field->changed_within_boundaries();
    fail("chain: out of memory for its halos. Its fields are left part of the way through its kernels");
  }
}

}  // namespace amr::detail
