// All that the runtime asks of a processor: memory, lists of jobs and launches.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <amr/chain.hpp>
#include <amr/detail/jobs.hpp>
#include <amr/detail/kernel_info.hpp>
#include <amr/detail/particle_work.hpp>
#include <amr/detail/total.hpp>
#include <amr/detail/work.hpp>
#include <amr/device.hpp>

#include "device/particle_jobs.hpp"

namespace amr::detail {

/// Memory on a device.
using Buffer = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

/// Memory for messages. If MPI cannot reach the device's, they pass through `host`, which is pinned.
struct Mailbox {
  Buffer device;
  Buffer host{};
};

struct OutOfMemory : std::bad_alloc {
  explicit OutOfMemory(std::size_t asked) : bytes(asked) {}
  std::size_t bytes;
};

inline int dimensions_of(const LevelGrid& grid) { return grid.cells[2] > 1 || grid.layers > 0 ? 3 : 2; }

/// The points of a block, or of its upper side on `sides`.
inline std::int64_t points_in(const LevelGrid& grid, unsigned sides) {
  const std::int64_t in_plane = std::int64_t{1} << (grid.edge_log2 * (2 - std::popcount(sides & 3U)));
  return dimensions_of(grid) == 2 || sides >= 4 ? in_plane : in_plane * grid.edge(2);
}

/// Blocks of one level.
struct CellWork {
  const LevelGrid* grid;
  std::span<const Block> blocks;
};

/// Upper sides of one level, on the same sides of their blocks.
struct UpperSideWork {
  const LevelGrid* grid;
  std::span<const Block> blocks;
  unsigned sides;
  Index shift;
  std::vector<UpperSideBinding> fields;
  int flux = -1;  ///< if not negative, that flux of the kernel runs here in its place
};

/// Cells and upper sides may run in any order, because upper sides read only what was gathered for them.
struct Launch {
  const KernelInfo* kernel;
  std::span<const CellWork> cells{};
  std::span<const UpperSideWork> upper_sides;
  std::span<const FieldBinding> fields{};
  std::span<const HaloBinding> fluxes{};
  std::span<const void* const> arguments;
};

struct Outcome {
  std::vector<Total> totals;  ///< of a reduction, for each component
  std::vector<int> tags;      ///< of a tag, for each block in the order of the launch
};

/// The spans lie on the host. The boxes of a deposit are overwritten, for the blocks that are listed.
struct ParticleLaunch {
  const KernelInfo* kernel;
  std::span<const ParticleBlock> blocks;
  std::span<const ParticlePiece> pieces;  ///< all of each block in turn
  std::byte* records;
  std::int64_t record_bytes;
  std::span<const BoxBinding> fields;
  std::span<const void* const> arguments;
  std::span<std::uint64_t> leavers;  ///< zeros, as `ParticlePiece` describes them; empty if the particles are constant
};

struct ParticleOutcome : Outcome {
  ParticleFault::Word fault = 0;
};

/// How a kernel ran on a GPU. The numbers are 0 on the emulator.
struct WayFacts {
  std::string way;
  int registers = 0;
  double occupancy = 0;
  double peak_bandwidth = 0;  ///< of the card, in bytes a second
};

/// Work may still be running when a call returns, but it runs in order.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  Backend(Backend&&) = delete;
  Backend& operator=(Backend&&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual Device kind() const = 0;

  /// Zeros, aligned to 64 bytes. Throws std::bad_alloc, as all below may.
  virtual Buffer allocate(std::size_t bytes) = 0;
  virtual Mailbox allocate_mailbox(std::size_t bytes, bool mpi_reaches_device) = 0;
  virtual std::size_t available_bytes() = 0;

  /// Makes host memory readable by the device. The result may be that memory itself, so it must not outlive it.
  virtual Buffer mirror(std::span<const std::byte> host) = 0;
  /// The same, for the device to write.
  virtual Buffer mirror_to_fetch(std::span<std::byte> host) = 0;
  /// Copies a few bytes to the device, without waiting.
  virtual void refresh(const Buffer& mirror, std::span<const std::byte> host) = 0;
  virtual void fetch(const void* from, std::span<std::byte> host) = 0;
  virtual void store(void* to, std::span<const std::byte> host) = 0;

  /// Throws if this device cannot run the kernel.
  virtual void check(const KernelInfo& kernel) = 0;
  /// Runs all tasks of all batches, in any order.
  virtual void run(std::span<const JobBatch> batches) = 0;
  /// Requires a kernel that has been checked.
  virtual Outcome run(const Launch& launch) = 0;
  virtual ParticleOutcome run(const ParticleLaunch& launch) = 0;
  virtual void run(const PatchBatch& batch) = 0;
  /// Between arrays on the device. No copy may write what another reads.
  virtual void copy_records(const std::byte* from, std::byte* to, std::int64_t record_bytes,
                            std::span<const RecordCopy> copies) = 0;
  virtual void synchronize() = 0;

  /// Between these, work may be recorded and started together. It stays in order, and a wait still ends it all.
  virtual void open_chain(const ChainOptions& options) = 0;
  virtual void close_chain() = 0;

  /// Of the launch that has just run.
  virtual std::optional<WayFacts> last_way(const KernelInfo& /*kernel*/) { return std::nullopt; }
};

/// Lives as long as the program.
Backend& select_backend(Device device);

/// For messages.
struct Platform {
  const char* name;
  const char* option;  ///< of CMake, which builds it
};
Platform platform_of(Device device);

/// The one kind of GPU that this program was built for, or else the CPU.
Device gpu_kind();

/// Says once why `automatic` leaves a GPU unused.
void note_unused_gpu(std::string_view reason);

/// A constant table that both the host and a device read.
template <class T>
class Mirrored {
 public:
  Mirrored() = default;
  Mirrored(Backend& backend, std::vector<T> values)
      : host_(std::move(values)), mirror_(backend.mirror(std::as_bytes(std::span(host_)))) {}

  [[nodiscard]] const std::vector<T>& host() const { return host_; }
  [[nodiscard]] std::span<const T> device() const { return {reinterpret_cast<const T*>(mirror_.get()), host_.size()}; }

 private:
  std::vector<T> host_;
  Buffer mirror_;
};

}  // namespace amr::detail

/// Null if `automatic` should take the CPU. With `required`, it throws instead. A program links it only by asking for
/// it, so that one without CUDA code needs none of CUDA's libraries.
extern "C" [[gnu::weak]] amr::detail::Backend* amr_detail_find_gpu(bool required);
extern "C" [[gnu::weak]] amr::Device amr_detail_gpu_kind();
