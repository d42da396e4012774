#include <algorithm>
#include <bit>

#include "device/cuda/calls.hpp"
#include "device/cuda/driver.hpp"
#include "device/cuda/gpu.hpp"
#include "device/cuda/kernels.hpp"

namespace amr::detail {
namespace {

/// For all thread blocks of a launch. With less, each takes more tasks.
constexpr std::size_t scratch_budget = std::size_t{128} << 20;
/// Scratch up to this size lies in shared memory, and leaves room for several thread blocks on a multiprocessor.
constexpr std::size_t most_shared_scratch = 32 << 10;
constexpr std::int64_t most_workers = 1 << 16;

std::size_t scratch_per_worker(const JobBatch& batch) { return batch.list.scratch_size * batch.element.bytes(); }

/// Its scratch is still to be set.
cuda::JobSlice slice_of(const JobBatch& batch, std::size_t budget) {
  const auto affordable = static_cast<std::int64_t>(budget / std::max<std::size_t>(1, scratch_per_worker(batch)));
  return {.tasks = batch.list.tasks,
          .task_count = batch.list.task_count,
          .source = batch.source,
          .target = batch.target,
          .boundary_values = batch.boundary_values,
          .inbox = batch.inbox,
          .samples = batch.samples,
          .scratch = {nullptr, batch.list.scratch_size},
          .boundaries = batch.boundaries,
          .tied = batch.tied,
          .element = batch.element,
          .turn = -1,
          .thread_blocks = static_cast<unsigned>(
              std::min(batch.list.task_count, std::clamp<std::int64_t>(affordable, 1, most_workers)))};
}

/// Enough that a thread computes about four points of an average job.
int threads_for(const JobList& list) {
  const auto wanted = std::bit_ceil(static_cast<std::uint64_t>(list.cost / list.job_count / 4));
  return static_cast<int>(std::clamp<std::uint64_t>(wanted, cuda::warp_lanes(), cuda::most_job_threads));
}

const cuda::Code* ready(const UserTransfer& transfer) {
  const auto* code = code_for<cuda::Transfer>(transfer);
  cuda::prepare(code != nullptr ? &code->entry : nullptr, transfer.name);
  return &code->jobs;
}

}  // namespace

void Gpu::run(std::span<const JobBatch> batches) {
  const std::lock_guard lock(guard_);
  std::vector<const JobBatch*> built_in;
  for (const JobBatch& batch : batches) {
    if (batch.list.user_prolongs || batch.list.user_restricts)
      run_with_transfers(batch);
    else if (batch.list.task_count > 0)
      built_in.push_back(&batch);
  }
  constexpr std::size_t per_launch = cuda::JobSlices{}.slices.size();
  for (std::size_t first = 0; first < built_in.size(); first += per_launch)
    run_built_in(std::span(built_in).subspan(first, std::min(per_launch, built_in.size() - first)));
}

void Gpu::run_built_in(std::span<const JobBatch* const> batches) {
  cuda::JobSlices work{};
  std::vector<std::pair<cuda::JobSlice*, std::size_t>> offsets;  // of the scratch that is not shared memory
  std::size_t bytes = 0;
  cuda::Grid grid{};
  for (std::size_t number = 0; const JobBatch* batch : batches) {
    const std::size_t each = scratch_per_worker(*batch);
    const bool is_shared = each <= most_shared_scratch;
    cuda::JobSlice& slice = work.slices[number++] =
        slice_of(*batch, is_shared ? SIZE_MAX / 2 : scratch_budget / batches.size());
    if (is_shared)
      grid.shared_bytes = std::max(grid.shared_bytes, each);
    else
      offsets.emplace_back(&slice, std::exchange(bytes, bytes + (((slice.thread_blocks * each) + 255) / 256 * 256)));
    grid.thread_blocks += slice.thread_blocks;
    grid.threads = std::max(grid.threads, threads_for(batch->list));
  }
  std::byte* scratch = scratch_.reserve(bytes);
  for (const auto& [slice, offset] : offsets) slice->scratch.first = scratch + offset;
  cuda::launch(cuda::running_jobs, grid, &work, "the copies between blocks");
}

void Gpu::run_with_transfers(const JobBatch& batch) {
  const JobList& list = batch.list;
  const cuda::Code* restricts = list.user_restricts ? ready(*batch.restrict) : nullptr;
  const cuda::Code* prolongs = list.user_prolongs ? ready(*batch.prolong) : nullptr;
  cuda::JobSlice slice = slice_of(batch, scratch_budget);
  slice.scratch.first = scratch_.reserve(slice.thread_blocks * scratch_per_worker(batch));
  const auto run_turn = [&](bool prolonging) {
    cuda::launch(*(prolonging ? prolongs : restricts), {slice.thread_blocks, threads_for(list)}, &slice,
                 (prolonging ? batch.prolong : batch.restrict)->name);
  };
  if (restricts == nullptr || prolongs == nullptr) return run_turn(prolongs != nullptr);

  // A task's scratch must last from turn to turn, so each thread block takes only one.
  const std::int64_t workers = slice.thread_blocks;
  for (std::int64_t first = 0; first < list.task_count; first += workers) {
    slice.tasks = list.tasks + first;
    slice.task_count = slice.thread_blocks = static_cast<unsigned>(std::min(workers, list.task_count - first));
    for (slice.turn = 0; slice.turn < list.turns; ++slice.turn) run_turn(slice.turn % 2 != 0);
  }
}

}  // namespace amr::detail
