// The runtime's own kernels for particles. Each takes the parameter above it.
#pragma once

#include <cstddef>
#include <cstdint>

#include <amr/detail/cuda/work.hpp>

#include "device/particle_jobs.hpp"

namespace amr::detail::cuda {

/// So many neighbouring threads share a copy.
inline constexpr int threads_for_each_copy = 8;
struct RecordCopies {
  const std::uint64_t* from;
  std::uint64_t* to;
  std::int64_t record_words;
  const RecordCopy* copies;
  std::int64_t count;
};
extern const Code copying_records;

/// Turns the words of one field's deposits into doubles, with a thread block for each block.
struct Unfixing {
  ParticleHead swarm;
  BoxBinding words;
  double* amounts;
  int components;
};
extern const Code unfixing;

/// It takes a PatchBatch, with a thread block for each task.
extern const Code adding_patches;

}  // namespace amr::detail::cuda
