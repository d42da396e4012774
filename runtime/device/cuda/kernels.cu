#include <amr/detail/cuda/jobs.hpp>

#include "device/cuda/kernels.hpp"

namespace amr::detail::cuda {
namespace {

__global__ void __launch_bounds__(most_job_threads) run_jobs(const __grid_constant__ JobSlices work) {
  const JobSlice* slice = work.slices.data();
  unsigned worker = blockIdx.x;
  for (; worker >= slice->thread_blocks; ++slice) worker -= slice->thread_blocks;
  const auto no_transfer = [](const Job&, const auto&) {};
  const bool wide = slice->element.scalar_bytes == sizeof(double);
  if (slice->element.integer)
    wide ? run_tasks<std::int64_t>(*slice, worker, no_transfer) : run_tasks<std::int32_t>(*slice, worker, no_transfer);
  else
    wide ? run_tasks<double>(*slice, worker, no_transfer) : run_tasks<float>(*slice, worker, no_transfer);
}

__global__ void unpack(const __grid_constant__ Parcel parcel) {
  for (unsigned at = threadIdx.x; at < parcel.size; at += blockDim.x) parcel.to[at] = parcel.bytes[at];
}

struct AtomicWords {
  __device__ static void add(Total::Word& word, Total::Word amount) { atomicAdd(&word, amount); }
  __device__ static void raise(Total::Word& word, Total::Word least) { atomicMax(&word, least); }
};

__global__ void fold(const __grid_constant__ Folding work) {
  static_assert(Total::sum_count <= small_kernel_threads);
  __shared__ Total own;
  const bool has_word = threadIdx.x < Total::sum_count;
  if (has_word) own.sums[threadIdx.x] = 0;
  if (threadIdx.x == 0) own.rank = 0;
  __syncthreads();

  const unsigned components = work.type.element.components;
  const unsigned component = blockIdx.x % components;
  const std::int64_t step = std::int64_t{gridDim.x / components} * blockDim.x;
  for (std::int64_t piece = (blockIdx.x / components * blockDim.x) + threadIdx.x; piece < work.pieces; piece += step)
    own.take(work.partials[(piece * components) + component], work.reduction, work.type, AtomicWords{});
  __syncthreads();

  Total& total = work.totals[component];
  if (has_word && own.sums[threadIdx.x] != 0) atomicAdd(&total.sums[threadIdx.x], own.sums[threadIdx.x]);
  if (threadIdx.x == 0) atomicMax(&total.rank, own.rank);
}

__global__ void tag(const __grid_constant__ Tagging work) {
  const std::int64_t piece = (std::int64_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (piece < work.pieces)
    atomicMax(work.tags + (piece >> work.pieces_per_block_log2), static_cast<int>(work.partials[piece].whole));
}

}  // namespace

int start_jobs(unsigned blocks, unsigned threads, void* parameters) { return start<run_jobs>(blocks, threads, parameters); }
int start_unpacking(unsigned blocks, unsigned threads, void* parameters) { return start<unpack>(blocks, threads, parameters); }
int start_folding(unsigned blocks, unsigned threads, void* parameters) { return start<fold>(blocks, threads, parameters); }
int start_tagging(unsigned blocks, unsigned threads, void* parameters) { return start<tag>(blocks, threads, parameters); }

}  // namespace amr::detail::cuda
