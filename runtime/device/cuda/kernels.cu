#include <amr/detail/cuda/jobs.hpp>

#include "device/cuda/kernels.hpp"

namespace amr::detail::cuda {
namespace {

__global__ void __launch_bounds__(most_job_threads, 2) run_jobs(const __grid_constant__ JobSlices work) {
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

__global__ void scatter(const __grid_constant__ Scattering work) {
  const Piece piece = work.pieces[blockIdx.x];
  const std::byte* from = work.arrived + piece.offset;
  const std::size_t words = piece.size / sizeof(Piece::Word);
  for (std::size_t at = threadIdx.x; at < words; at += blockDim.x)
    reinterpret_cast<Piece::Word*>(piece.to)[at] = reinterpret_cast<const Piece::Word*>(from)[at];
  if (const std::size_t at = (words * sizeof(Piece::Word)) + threadIdx.x; at < piece.size) piece.to[at] = from[at];
}

}  // namespace

constinit const Code running_jobs = code_of<run_jobs>();
constinit const Code unpacking = code_of<unpack>();
constinit const Code scattering = code_of<scatter>();

}  // namespace amr::detail::cuda
