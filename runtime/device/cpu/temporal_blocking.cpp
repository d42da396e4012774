// Runs a group of launches band by band. Threads share the y-z plane as trapezoids, and each does all of x.
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <vector>

#include "device/cpu/cpu.hpp"
#include "device/cpu/threads.hpp"
#include "device/cpu/trapezoids.hpp"

namespace amr::detail {
namespace {

class GroupRun {
 public:
  explicit GroupRun(const LaunchGroup& group) : group_(&group), grid_(group.level.grid) {
    const auto is_deep = [&](const Block& block) { return group.depths[block.slot] > 0; };
    for (const Block& block : group.level.blocks) {
      if (!is_deep(block)) continue;
      for (int axis = 1; axis < 3; ++axis)
        bounds_[axis] = {std::min(bounds_[axis].first, block.position[axis] * edge(axis)),
                         std::max(bounds_[axis].last, (block.position[axis] + 1) * edge(axis))};
      ++deep_blocks_;
    }
    if (!fits()) return;
    pencils_.resize(pencil_count());
    for (const Block& block : group.level.blocks) {
      if (!is_deep(block)) continue;
      std::span<const Block>& pencil = pencils_[pencil_at(block.position[1], block.position[2])];
      pencil = {pencil.empty() ? &block : pencil.data(), &block + 1};
    }
  }

  /// Bands would mostly be empty where a few patches of a fine level lie far apart.
  [[nodiscard]] bool fits() const {
    const auto has_room = [&](int axis) {
      return !wraps(axis) || grid_->cells[axis] >= least_stretch(group_->greatest_lag[axis]);
    };
    return deep_blocks_ > 0 && has_room(1) && has_room(2) && pencil_count() <= 16 * deep_blocks_;
  }

  /// The work is cut along z, and along y too if that gives too few parts.
  void run() const {
    const int threads = omp_get_max_threads();
    const bool is_full = deep_blocks_ / blocks(0) == std::int64_t{blocks(1)} * blocks(2);
    const int wanted = is_full || threads == 1 ? threads : 4 * threads;
    const AxisCut z = cut(2, std::min(wanted, std::max(1, length(2) / (4 * least_stretch(group_->greatest_lag[2])))));
    const AxisCut y = cut(1, (wanted + std::ssize(z.narrowing) - 1) / std::ssize(z.narrowing));
    std::size_t scratch_bytes = 0;
    for (const LaggedLaunch& lagged : group_->launches)
      scratch_bytes = std::max(scratch_bytes, variant_for(*lagged.launch.kernel, *grid_).scratch_bytes);
    for (const auto* along_y : {&y.narrowing, &y.widening})
      for (const auto* along_z : {&z.narrowing, &z.widening}) {
        const WorkGroup pairs{std::ssize(*along_y) * std::ssize(*along_z), std::int64_t{1} << 20};
        share_work({&pairs, 1}, scratch_bytes,
                   [&](std::size_t, std::int64_t first, std::int64_t last, std::byte* scratch) {
                     Scratch own{scratch};
                     for (std::int64_t pair = first; pair < last; ++pair)
                       run((*along_y)[pair % along_y->size()], (*along_z)[pair / along_y->size()], own);
                   });
      }
  }

 private:
  struct Scratch {
    std::byte* of_kernels;
    std::vector<double> of_jobs{};
  };

  [[nodiscard]] int edge_log2(int axis) const { return axis < dimensions_of(*grid_) ? grid_->edge_log2 : 0; }
  [[nodiscard]] int edge(int axis) const { return 1 << edge_log2(axis); }
  [[nodiscard]] int blocks(int axis) const { return grid_->cells[axis] >> edge_log2(axis); }
  [[nodiscard]] int length(int axis) const { return bounds_[axis].last - bounds_[axis].first; }
  [[nodiscard]] bool wraps(int axis) const { return group_->periodic[axis] && length(axis) == grid_->cells[axis]; }
  [[nodiscard]] std::size_t pencil_at(int y, int z) const {
    return (std::size_t{1} * (z - (bounds_[2].first >> edge_log2(2))) * (length(1) >> edge_log2(1))) + y -
           (bounds_[1].first >> edge_log2(1));
  }
  [[nodiscard]] std::int64_t pencil_count() const {
    return std::int64_t{length(1) >> edge_log2(1)} * (length(2) >> edge_log2(2));
  }
  [[nodiscard]] AxisCut cut(int axis, std::int64_t count) const {
    return cut_axis(bounds_[axis], wraps(axis), static_cast<int>(count), group_->greatest_lag[axis]);
  }

  /// Calls `visit(block, cells within it)` along an axis.
  template <class Visit>
  void for_each_block(int axis, Range cells, Visit visit) const {
    while (cells.first < cells.last) {
      const int within = cells.first & (edge(axis) - 1);
      const int count = std::min(edge(axis) - within, cells.last - cells.first);
      const int block = cells.first >> edge_log2(axis);
      visit(block < 0 ? block + blocks(axis) : block, Range{within, within + count});
      cells.first += count;
    }
  }

  void run(const Trapezoid& along_y, const Trapezoid& along_z, Scratch& scratch) const {
    along_y.for_each_band(group_->bands.rows, group_->greatest_lag[1], [&](auto rows_at) {
      along_z.for_each_band(group_->bands.planes, group_->greatest_lag[2], [&](auto planes_at) {
        for (const LaggedLaunch& lagged : group_->launches)
          for_each_block(2, planes_at(lagged.lag[2]), [&](int z, Range planes) {
            for_each_block(1, rows_at(lagged.lag[1]),
                           [&](int y, Range rows) { run(lagged, pencils_[pencil_at(y, z)], {rows, planes}, scratch); });
          });
      });
    });
  }

  void run(const LaggedLaunch& lagged, std::span<const Block> pencil, const BlockPart& part, Scratch& scratch) const {
    const Launch& launch = lagged.launch;
    const CpuVariant& variant = variant_for(*launch.kernel, *grid_);
    const auto is_deep = [&](const Block& block) { return group_->depths[block.slot] > lagged.block_lag; };
    const std::int64_t tiles = points_in(*grid_, 0) / (variant.tile[0] * variant.tile[1] * variant.tile[2]);
    for (auto first = pencil.begin(); (first = std::find_if(first, pencil.end(), is_deep)) != pencil.end();) {
      const std::span row(first, std::find_if_not(first, pencil.end(), is_deep));
      for (const PlanBoundaryHalo& plan : lagged.boundary_halos)
        for (const Block& block : row)
          if (const JobBatch* jobs = plan(block, part)) run(*jobs, scratch.of_jobs);
      variant.run({grid_, row.data(), 0, tiles * std::ssize(row), launch.fields.data(), launch.fluxes.data(),
                   launch.arguments.data(), scratch.of_kernels, nullptr, part,
                   lagged.finds_fields_in_cache ? Caching::inside : Caching::through});
      first += std::ssize(row);
    }
  }

  static void run(const JobBatch& jobs, std::vector<double>& scratch) {
    scratch.resize(std::max<std::size_t>(scratch.size(), jobs.list.scratch_size * jobs.element.components));
    for (std::int64_t task = 0; task < jobs.list.task_count; ++task)
      run_task(jobs, jobs.list.tasks[task], reinterpret_cast<std::byte*>(scratch.data()));
  }

  const LaunchGroup* group_;
  const LevelGrid* grid_;
  std::vector<std::span<const Block>> pencils_;  ///< the blocks along x, for each place within the bounds
  std::array<Range, 3> bounds_{{{}, {1 << 30, 0}, {1 << 30, 0}}};
  std::int64_t deep_blocks_ = 0;
};

}  // namespace

// A thread may fill its L2 cache, and as much again of L3.
std::optional<Caches> Cpu::caches_for_groups() const {
  static const std::size_t level_2 = std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 1L << 20);
  return Caches{2 * level_2, omp_get_max_threads()};
}

bool Cpu::run(const LaunchGroup& group) {
  const GroupRun work(group);
  if (work.fits()) work.run();
  return work.fits();
}

}  // namespace amr::detail
