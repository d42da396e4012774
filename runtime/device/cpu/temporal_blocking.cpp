#include "field/sweep.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <vector>

#include "device/cpu/threads.hpp"
#include "device/profile.hpp"
#include "launch/group_bindings.hpp"
#include "device/cpu/trapezoids.hpp"

namespace amr::detail {
namespace {

class Sweep {
 public:
  Sweep(const Wave& wave, const Domain& domain, const CellWork& level, std::span<const std::uint8_t> depths,
        Bands bands)
      : wave_(&wave),
        domain_(&domain),
        grid_(level.grid),
        depths_(depths),
        bands_(bands),
        pencils_(static_cast<std::size_t>(domain.blocks[1]) * domain.blocks[2]) {
    for (const Block& block : level.blocks) {
      if (depths[block.slot] == 0) continue;
      std::span<const Block>& pencil = pencils_[pencil_at(block.position[1], block.position[2])];
      pencil = {pencil.empty() ? &block : pencil.data(), &block + 1};
      for (int axis = 1; axis < 3; ++axis)
        bounds_[axis] = {std::min(bounds_[axis].first, block.position[axis] * edge(axis)),
                         std::max(bounds_[axis].last, (block.position[axis] + 1) * edge(axis))};
      is_full_ = ++blocks_ == domain.block_count();
    }
  }

  [[nodiscard]] bool fits() const {
    const auto has_room = [&](int axis) {
      return !wraps(axis) || grid_->cells[axis] >= least_stretch(wave_->greatest_lag[axis]);
    };
    return blocks_ > 0 && has_room(1) && has_room(2);
  }

  /// Threads part along z, and along y too if there are more of them.
  void run(std::span<const BoundLaunch> launches) const {
    const int threads = omp_get_max_threads();
    const int wanted = is_full_ || threads == 1 ? threads : 4 * threads;
    const AxisCut z = cut(2, std::min(wanted, std::max(1, length(2) / (4 * least_stretch(wave_->greatest_lag[2])))));
    const AxisCut y = cut(1, (wanted + std::ssize(z.narrowing) - 1) / std::ssize(z.narrowing));
    std::size_t scratch_bytes = 0;
    for (const BoundLaunch& launch : launches) scratch_bytes = std::max(scratch_bytes, launch.variant->scratch_bytes);
    for (const auto* along_y : {&y.narrowing, &y.widening})
      for (const auto* along_z : {&z.narrowing, &z.widening}) {
        const WorkGroup pairs{std::ssize(*along_y) * std::ssize(*along_z), std::int64_t{1} << 20};
        share_work({&pairs, 1}, scratch_bytes,
                   [&](std::size_t, std::int64_t first, std::int64_t last, std::byte* scratch) {
                     Worker worker{scratch};
                     for (std::int64_t pair = first; pair < last; ++pair)
                       run(launches, (*along_y)[pair % along_y->size()], (*along_z)[pair / along_y->size()], worker);
                   });
      }
  }

 private:
  struct Worker {
    std::byte* scratch;
    WallStripFiller filler{};
  };

  [[nodiscard]] int edge(int axis) const { return domain_->edge(axis, grid_->level); }
  [[nodiscard]] int length(int axis) const { return bounds_[axis].last - bounds_[axis].first; }
  [[nodiscard]] bool wraps(int axis) const { return domain_->periodic[axis] && length(axis) == grid_->cells[axis]; }
  [[nodiscard]] std::size_t pencil_at(int y, int z) const { return (std::size_t{1} * z * domain_->blocks[1]) + y; }
  [[nodiscard]] AxisCut cut(int axis, std::int64_t count) const {
    return cut_axis(bounds_[axis], wraps(axis), static_cast<int>(count), wave_->greatest_lag[axis]);
  }

  /// Calls `visit(block, cells within it)` along an axis.
  template <class Visit>
  void for_each_block(int axis, Range cells, Visit visit) const {
    while (cells.first < cells.last) {
      const int within = cells.first & (edge(axis) - 1);
      const int count = std::min(edge(axis) - within, cells.last - cells.first);
      const int block = cells.first >> domain_->edge_log2(axis, grid_->level);
      visit(block < 0 ? block + domain_->blocks[axis] : block, Range{within, within + count});
      cells.first += count;
    }
  }

  void run(std::span<const BoundLaunch> launches, const Trapezoid& along_y, const Trapezoid& along_z,
           Worker& worker) const {
    along_y.for_each_band(bands_.rows, wave_->greatest_lag[1], [&](auto rows_at) {
      along_z.for_each_band(bands_.planes, wave_->greatest_lag[2], [&](auto planes_at) {
        for (const BoundLaunch& launch : launches)
          for_each_block(2, planes_at(launch.launch->lag[2]), [&](int z, Range planes) {
            for_each_block(1, rows_at(launch.launch->lag[1]),
                           [&](int y, Range rows) { run(launch, pencils_[pencil_at(y, z)], {rows, planes}, worker); });
          });
      });
    });
  }

  void run(const BoundLaunch& bound, std::span<const Block> pencil, const BlockPart& part, Worker& worker) const {
    const auto is_deep = [&](const Block& block) { return depths_[block.slot] > bound.launch->block_lag; };
    const std::int64_t tiles = points_in(*grid_, 0) / volume(bound.variant->tile);
    for (auto first = pencil.begin(); (first = std::find_if(first, pencil.end(), is_deep)) != pencil.end();) {
      const std::span blocks(first, std::find_if_not(first, pencil.end(), is_deep));
      for (const StripSource& strips : bound.strips)
        for (const Block& block : blocks)
          if (domain_->touches_wall(block.position)) worker.filler.fill(strips, grid_->level, block, part);
      bound.variant->run({grid_, blocks.data(), 0, tiles * std::ssize(blocks), bound.fields.data(), bound.fluxes.data(),
                          bound.launch->call->arguments.data(), worker.scratch, nullptr, part, bound.caching});
      first += std::ssize(blocks);
    }
  }

  const Wave* wave_;
  const Domain* domain_;
  const LevelGrid* grid_;
  std::span<const std::uint8_t> depths_;
  Bands bands_;
  std::vector<std::span<const Block>> pencils_;  ///< the blocks along x, for each place along y and z
  std::array<Range, 3> bounds_{{{}, {1 << 30, 0}, {1 << 30, 0}}};
  int blocks_ = 0;
  bool is_full_ = false;
};

}  // namespace

bool sweep_level(const Wave& wave, MeshState& mesh, const CellWork& level, std::span<const std::uint8_t> depths,
                 Bands bands) {
  const Sweep sweep(wave, mesh.domain(), level, depths, bands);
  if (!sweep.fits()) return false;
  const Timed timed(mesh.processor(), "(chain)");
  sweep.run(bind_wave(wave, mesh, *level.grid));
  return true;
}

}  // namespace amr::detail
