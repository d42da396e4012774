// A wave first sweeps the depths of each level, where no halo needs more than a wall. Its launches then run one by one
// on the blocks that are left, as they would without a chain.
#include "launch/held_calls.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "fail.hpp"
#include "launch/execute.hpp"
#include "device/profile.hpp"
#include "field/sweep.hpp"

namespace amr::detail {
namespace {

/// The second cache, and as much again of the third.
std::size_t cache_of_a_thread() {
  static const long second = sysconf(_SC_LEVEL2_CACHE_SIZE);
  return 2 * std::max(second, 1L << 20);
}

struct Pace {
  Bands bands;
  int lag_limit;
};

/// From the fastest to the one that needs the least cache.
constexpr std::array<Pace, 4> paces{{{{32, 4}, 7}, {{16, 4}, 7}, {{16, 2}, 5}, {{8, 2}, max_reach}}};

/// What a thread comes back to, between the first launch of a wave and its last.
std::size_t window_bytes(const Wave& wave, Bands bands, const MeshState& mesh) {
  std::size_t width = 0;
  for (const CellWork& run : mesh.layout().whole().cell_work) width = std::max<std::size_t>(width, run.grid->cells[0]);
  const int planes = mesh.domain().dimensions == 3 ? bands.planes + wave.greatest_lag[2] : 1;
  return width * (bands.rows + wave.greatest_lag[1]) * planes * wave.bytes_per_cell;
}

std::pair<Wave, Bands> plan_wave(std::span<const HeldCall> calls, const MeshState& mesh, std::size_t cache_bytes) {
  for (const Pace& pace : std::span(paces).first(paces.size() - 1))
    if (Wave wave = first_wave(calls, pace.lag_limit); window_bytes(wave, pace.bands, mesh) <= cache_bytes)
      return {std::move(wave), pace.bands};
  return {first_wave(calls, paces.back().lag_limit), paces.back().bands};
}

/// The blocks that are no deeper than some lag.
class Shallows {
 public:
  Shallows(const Selection& whole, std::span<const std::uint8_t> depths, std::span<const int> swept_levels, int lag) {
    blocks_.reserve(depths.size());  // the runs point into it
    for (std::size_t number = 0; number < whole.cell_work.size(); ++number) {
      const CellWork& run = whole.cell_work[number];
      const bool was_swept = std::ranges::count(swept_levels, run.grid->level) > 0;
      const std::size_t first = blocks_.size();
      for (const Block& block : run.blocks)
        if (!was_swept || depths[block.slot] <= lag) blocks_.push_back(block);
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

/// Returns the levels that it has swept.
std::vector<int> sweep_depths(const Wave& wave, Bands bands, MeshState& mesh, std::size_t cache_bytes) {
  std::vector<int> swept;
  const Selection& whole = mesh.layout().whole();
  const bool fits_in_cache = whole.cells * wave.bytes_per_cell <= cache_bytes * omp_get_max_threads();
  if (wave.launches.size() < 2 || fits_in_cache) return swept;
  const std::span<const std::uint8_t> depths = mesh.planned().depths(wave.avoids_walls);
  for (const CellWork& run : std::span(whole.cell_work).first(whole.inner_runs))
    if (sweep_level(wave, mesh, run, depths, bands)) swept.push_back(run.grid->level);
  return swept;
}

void run_wave(const Wave& wave, Bands bands, MeshState& mesh, std::size_t cache_bytes) {
  const std::vector<int> swept = mesh.team().or_abort([&] { return sweep_depths(wave, bands, mesh, cache_bytes); });
  std::map<int, Shallows> shallows;
  auto launch = wave.launches.begin();
  for (const HeldCall& call : wave.calls) {
    if (call.kernel == nullptr) {
      run_swap(*call.fields[0], *call.fields[1]);
    } else if (swept.empty()) {
      run_held_launch(*call.kernel, call.fields, call.arguments, nullptr);
    } else {
      const int lag = launch++->block_lag;
      const auto left =
          shallows.try_emplace(lag, mesh.layout().whole(), mesh.planned().depths(wave.avoids_walls), swept, lag).first;
      const Remainder remainder = left->second.remainder();
      run_held_launch(*call.kernel, call.fields, call.arguments, &remainder);
    }
  }
}

}  // namespace

void run_in_waves(std::span<const HeldCall> calls, std::size_t cache_bytes) {
  MeshState& mesh = *calls[0].fields[0]->mesh();
  if (cache_bytes == 0) cache_bytes = cache_of_a_thread();
  try {
    while (!calls.empty()) {
      const auto [wave, bands] = plan_wave(calls, mesh, cache_bytes);
      run_wave(wave, bands, mesh, cache_bytes);
      calls = calls.subspan(wave.calls.size());
    }
  } catch (const std::bad_alloc&) {
    for (const HeldCall& call : calls)
      for (FieldState* field : call.fields) field->changed_within_walls();
    fail("chain: out of memory for its halos. Its fields are left part of the way through its kernels");
  }
}

}  // namespace amr::detail
