// What the runtime and generated CUDA code agree on. It is plain C++.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <amr/detail/jobs.hpp>
#include <amr/detail/work.hpp>

namespace amr::detail::cuda {

inline constexpr int warp_size = 32;

/// Edges 4, 8 and 16 have a variant each. The last serves all larger blocks.
inline constexpr std::array variant_edges{4, 8, 16, 32};

/// A tile has a thread for each point of its first slab, which is a row in 2D and a plane in 3D. The threads march
/// through the other slabs, along the last axis.
struct TileShape {
  int width;
  int height;
  int steps;
  int lanes;    ///< the threads of one tile
  int threads;  ///< of a thread block, which small tiles share
  int tiles;    ///< in a thread block
  int pieces;   ///< of a tile, each of which one warp reduces
};

constexpr TileShape tile_shape(int dimensions, int edge) {
  const int height = dimensions == 2 ? 1 : std::min(edge, 256 / edge);
  // A 2D mesh has few cells for a GPU, so its marches are short.
  const int steps = dimensions == 2 ? std::min(edge, 8) : edge;
  const int lanes = edge * height;
  const int threads = std::max(lanes, 128);
  return {edge, height, steps, lanes, threads, threads / lanes, std::max(1, lanes / warp_size)};
}

/// The shared memory in which a thread block keeps what the block table says of its tiles. Where that would be much, it
/// is 0, and each thread reads the table for itself.
constexpr std::size_t survey_bytes(int dimensions, int edge, int halos) {
  const std::size_t bytes = std::size_t{24} * halos * (dimensions == 2 ? 9 : 27) * tile_shape(dimensions, edge).tiles;
  return bytes <= 8192 ? bytes : 0;
}

/// A tile's slab with the margins of a footprint.
struct Margins {
  int left;
  int below;
  int row;
  int rows;
  int slots;  ///< how many points of the margins a thread loads
};

constexpr Margins margins_of(const Footprint& footprint, int dimensions, int edge) {
  const TileShape shape = tile_shape(dimensions, edge);
  const int row = shape.width + footprint.upper[0] - footprint.lower[0];
  const int rows = dimensions == 2 ? 1 : shape.height + footprint.upper[1] - footprint.lower[1];
  return {-footprint.lower[0], dimensions == 2 ? 0 : -footprint.lower[1], row, rows, ((row * rows) - 1) / shape.lanes};
}

/// The offsets that a kernel reads at one place of a slab, from `lower` to `upper` along the march. In 2D, `y` is 0.
struct Column {
  int x;
  int y;
  int lower;
  int upper;
};

/// Launches a kernel whose one parameter lies at `parameters`, and returns a cudaError_t.
using Start = int (*)(unsigned blocks, unsigned threads, void* parameters);

/// The parameters of a kernel start with the user's arguments. More bytes than this lie in the device's memory, and
/// their address stands in their place.
inline constexpr std::size_t most_inline_bytes = 16384;
constexpr std::size_t argument_room(std::size_t bytes) {
  return bytes > most_inline_bytes || bytes == 0 ? sizeof(void*) : (bytes + 7) / 8 * 8;
}

struct ArgumentSlot {
  std::size_t offset;
  std::size_t size;
  std::size_t entry_bytes = 0;  ///< if not 0, the argument is a TableView
};

/// A FieldBinding without its halos.
struct FieldArray {
  void* first;
  std::int64_t stride;
  const std::int64_t* offsets;
};

/// In the parameters of a kernel over cells, a FieldArray for each field follows, and a HaloBinding for each Read and
/// each flux.
struct CellHead {
  LevelGrid grid;
  const Block* blocks;
  std::int64_t tiles;
  Partial* partials;  ///< indexed by tile, piece and component
};

inline constexpr int rim_threads = 128;

/// One group of rims, in the parameters of a kernel over rims. A RimBinding for each field follows.
struct RimHead {
  LevelGrid grid;
  const Block* blocks;
  std::int64_t points;
  Index shift;
  unsigned sides;
  unsigned thread_blocks;
};

/// The groups that one launch takes.
constexpr int rim_capacity(std::size_t fields) {
  return static_cast<int>(std::max<std::size_t>(1, 8192 / (sizeof(RimHead) + (fields * sizeof(RimBinding)))));
}

inline constexpr int most_job_threads = 256;

/// Tasks for some thread blocks, each of which has scratch of its own.
struct JobSlice {
  const Job* jobs;
  const Task* tasks;
  std::int64_t task_count;
  Array source;
  Array target;
  Array wall_values;
  Array inbox;
  Array scratch;
  const Wall* walls;
  Element element;
  int turn;  ///< only jobs of this turn run, unless it is negative
  unsigned thread_blocks;
};

/// What a point function needs before its first launch.
struct Entry {
  const char* obstacle = nullptr;  ///< why a GPU cannot run it
  int (*copy_constants)() = nullptr;
};

struct Kernel {
  Entry entry;
  std::span<const ArgumentSlot> arguments{};
  std::array<Start, variant_edges.size()> cells{};  ///< the first stands in for those that are null
  std::size_t cell_parameter_bytes = 0;
  Start rims = nullptr;
  std::size_t rim_parameter_bytes = 0;
};

struct Transfer {
  Entry entry;
  Start jobs = nullptr;  ///< takes one JobSlice, and runs the built-in jobs too
};

}  // namespace amr::detail::cuda
