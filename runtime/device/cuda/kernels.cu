#include <amr/detail/cuda/jobs.hpp>

#include "device/cuda/kernels.hpp"

namespace amr::detail::cuda {
namespace {

__global__ void __launch_bounds__(most_job_threads, 2) run_jobs(AMR_DETAIL_TEAM_WITH(JobSlices)) {
  AMR_DETAIL_THREAD_BEGINS;
  const JobSlice* slice = work.slices.data();
  unsigned worker = this_thread.block();
  for (; worker >= slice->thread_blocks; ++slice) worker -= slice->thread_blocks;
  const auto no_transfer = [](const Job&, const auto&) {};
  const bool wide = slice->element.scalar_bytes == sizeof(double);
  if (slice->element.integer)
    wide ? run_tasks<std::int64_t>(*slice, this_thread, worker, no_transfer)
         : run_tasks<std::int32_t>(*slice, this_thread, worker, no_transfer);
  else
    wide ? run_tasks<double>(*slice, this_thread, worker, no_transfer)
         : run_tasks<float>(*slice, this_thread, worker, no_transfer);
}

__global__ void unpack(AMR_DETAIL_TEAM_WITH(Parcel)) {
  AMR_DETAIL_THREAD_BEGINS;
  for (unsigned at = this_thread.index(); at < work.size; at += this_thread.count()) work.to[at] = work.bytes[at];
}

__global__ void scatter(AMR_DETAIL_THREAD_WITH(Scattering)) {
  AMR_DETAIL_THREAD_BEGINS;
  const Piece piece = work.pieces[this_thread.block()];
  const std::byte* from = work.arrived + piece.offset;
  const std::size_t words = piece.size / sizeof(Piece::Word);
  for (std::size_t at = this_thread.index(); at < words; at += this_thread.count())
    reinterpret_cast<Piece::Word*>(piece.to)[at] = reinterpret_cast<const Piece::Word*>(from)[at];
  if (const std::size_t at = (words * sizeof(Piece::Word)) + this_thread.index(); at < piece.size)
    piece.to[at] = from[at];
}

}  // namespace

#ifndef __HIP_DEVICE_COMPILE__
constinit const Code running_jobs = code_of<run_jobs>();
constinit const Code unpacking = code_of<unpack>();
constinit const Code scattering = code_of<scatter>();
#endif

}  // namespace amr::detail::cuda
