// What the runtime and generated CUDA code agree on. It is plain C++.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include <amr/detail/cuda/ways.hpp>
#include <amr/detail/jobs.hpp>
#include <amr/detail/kernel_info.hpp>
#include <amr/detail/particle_work.hpp>
#include <amr/detail/total.hpp>
#include <amr/detail/work.hpp>

namespace amr::detail::cuda {

/// A kernel with one parameter.
struct Code {
  const void* (*address)() = nullptr;
  std::size_t parameter_bytes = 0;
};

/// Places within a block are 32-bit numbers, which spares a thread a third of its instructions.
inline constexpr std::int64_t most_block_cells = std::int64_t{1} << 30;

/// An entry of a GPU's block table, which has a column for every direction, the block's own included.
struct Region {
  std::int64_t origin;  ///< where the block's own first cell would lie, if the values went on that far
  bool in_halo_buffer;
  int row;   ///< the values in a row
  int rows;  ///< in a plane, or 1 in 2D

  static constexpr std::int64_t most_origin = std::int64_t{1} << 35;

  [[nodiscard]] constexpr std::int64_t pack() const {
    return (origin << 28) | (in_halo_buffer ? 1 << 27 : 0) | (rows << 16) | row;
  }
  AMR_DETAIL_ANYWHERE static constexpr Region unpack(std::int64_t entry) {
    const auto low = static_cast<int>(entry);
    return {entry >> 28, (low & (1 << 27)) != 0, low & 0xffff, (low >> 16) & 0x7ff};
  }
};

AMR_DETAIL_ANYWHERE constexpr int table_columns(int dimensions) { return dimensions == 2 ? 9 : direction_count; }

/// Halo buffers start at multiples of this many scalars, so that their rows take 16-byte loads.
inline constexpr int halo_buffer_alignment = 4;

inline constexpr std::size_t most_parameter_bytes = 32764;

/// The parameters of a kernel start with the user's arguments. More bytes than this lie in the device's memory, and
/// their address stands in their place.
inline constexpr std::size_t most_inline_bytes = 8192;
constexpr std::size_t argument_room(std::size_t bytes) {
  return bytes > most_inline_bytes || bytes == 0 ? sizeof(void*) : (bytes + 7) / 8 * 8;
}

struct ArgumentSlot {
  std::size_t offset;
  std::size_t size;
  std::size_t entry_bytes = 0;  ///< if not 0, the argument is a TableView
};

/// Blocks of one level, and the thread blocks that work on them.
struct Run {
  LevelGrid grid;
  const Block* blocks;
  int block_count;
  int first_block;  ///< within the launch
  unsigned first_thread_block;
  unsigned end_thread_block;
  Index threads_log2;  ///< of a tile, along each axis
  int lanes_log2;      ///< their sum
};

/// In the parameters of a kernel, a FieldArray for each field follows, and a HaloBinding for each Read and each flux.
struct CellHead {
  unsigned thread_blocks;  ///< of all runs. Any more work on upper sides.
  bool fills_boundaries;
  bool dirichlet_plan;
  /// Thread blocks take turns among several totals for each component, so that their atomics do not queue.
  std::uint16_t total_mask;
  Total* totals;
  int* tags;
  std::array<Run, 12> runs;
};

/// A FieldBinding without its halos.
struct FieldArray {
  void* first;
  std::int64_t stride;
  const std::int64_t* offsets;
  const BoundaryCondition* boundaries;
  unsigned dirichlet_axes;
  Element element;
};

/// One group of upper sides. These end the parameters of a kernel's first way, each followed by its UpperSideBindings.
struct UpperSideHead {
  LevelGrid grid;
  const Block* blocks;
  std::int64_t points;
  Index shift;
  unsigned sides;
  unsigned end_thread_block;
  int flux;
};

/// A flux on faces has one more field than its kernel may, for its results.
constexpr std::size_t upper_side_group_bytes(std::size_t fields) {
  return sizeof(UpperSideHead) + ((fields + 1) * sizeof(UpperSideBinding));
}
/// The groups that one launch takes.
constexpr std::size_t upper_side_capacity(std::size_t fields) {
  return std::clamp<std::size_t>(12288 / upper_side_group_bytes(fields), 1, 28);
}

/// The threads of a launch on particles take turns among so many totals for each component.
inline constexpr int particle_totals = 32;

/// In the parameters of a function on particles, a BoxBinding for each field follows. The boxes of an amr::Deposit hold
/// the words of a `FixedPoint`.
struct ParticleHead {
  const ParticleBlock* blocks;
  const ParticlePiece* pieces;
  void* records;
  Total::Word* fault;
  Total::Word* leavers;
  Total* totals;
  int* tags;
  /// For each block, the most deposits that a particle makes, and then the greatest amount for each component.
  Total::Word* bounds;
  int bounds_per_block;
  bool is_trial;
};

inline constexpr int most_job_threads = 256;

/// Tasks for some thread blocks, each of which has scratch of its own.
struct JobSlice {
  const Task* tasks;
  std::int64_t task_count;
  Array source;
  Array target;
  Array boundary_values;
  Array inbox;
  Array samples;
  Array scratch;  ///< null if it lies in shared memory
  const BoundaryCondition* boundaries;
  std::array<TiedField, 2> tied;
  Element element;
  int turn;  ///< only jobs of this turn run, unless it is negative
  unsigned thread_blocks;
};

/// What a point function needs before its first launch.
struct Entry {
  const char* obstacle = nullptr;  ///< why a GPU cannot run it
  int (*copy_constants)(void* stream) = nullptr;
};

struct Variant {
  Way way;
  Code code;
};

/// HIP and OpenMP compile the same source, so their code stands under CUDA's name too.
struct Kernel {
  using Info = KernelInfo;
  static constexpr Device device = Device::cuda;

  Entry entry;
  std::span<const ArgumentSlot> arguments{};
  /// The first takes the upper sides too, and suits every mesh without layers.
  std::span<const Variant> variants{};
  std::span<const SharedBox> shared{};
  std::size_t upper_side_offset = 0;  ///< in the parameters
};

struct Transfer {
  using Info = UserTransfer;
  static constexpr Device device = Device::cuda;

  Entry entry;
  Code jobs{};  ///< takes one JobSlice, and runs the built-in jobs too
};

}  // namespace amr::detail::cuda
