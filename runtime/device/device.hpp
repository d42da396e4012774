// All that the runtime asks of a processor: memory, lists of jobs, and launches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <new>
#include <span>
#include <utility>
#include <vector>

#include <amr/detail/kernel_info.hpp>
#include <amr/detail/work.hpp>
#include <amr/mesh.hpp>

#include "device/jobs.hpp"

namespace amr::detail {

/// Memory on a device.
using Buffer = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

/// Blocks of one level.
struct CellWork {
  const LevelGrid* grid;
  std::span<const Block> blocks;
};

/// Rims of one level, on the same sides of their blocks.
struct RimWork {
  const LevelGrid* grid;
  std::span<const Block> blocks;
  unsigned sides;
  std::vector<RimBinding> fields;
};

/// Cells and rims may run in any order, because rims read only what was gathered for them.
struct Launch {
  const KernelInfo* kernel;
  std::span<const CellWork> cells;
  std::span<const RimWork> rims;
  std::span<const FieldBinding> fields;
  std::span<const void* const> arguments;
};

class Processor {
 public:
  Processor() = default;
  Processor(const Processor&) = delete;
  Processor& operator=(const Processor&) = delete;
  Processor(Processor&&) = delete;
  Processor& operator=(Processor&&) = delete;
  virtual ~Processor() = default;

  /// Zeros, aligned to 64 bytes. Throws std::bad_alloc.
  virtual Buffer allocate(std::size_t bytes) = 0;
  virtual std::size_t available_bytes() = 0;

  /// Makes host memory readable by the device. The result may be that memory itself, so it must not outlive it.
  virtual Buffer mirror(std::span<const std::byte> host) = 0;
  /// Brings back what the device wrote to the mirror of `host`.
  virtual void fetch(const Buffer& mirror, std::span<std::byte> host) = 0;

  /// Runs all tasks of all batches, in any order.
  virtual void run(std::span<const JobBatch> batches) = 0;
  /// Returns the components of the reduction for each block, in the order of `launch.cells`.
  virtual std::vector<Partial> run(const Launch& launch) = 0;
};

/// Lives as long as the program.
Processor& select_processor(Device device);

/// A constant table that both the host and a device read.
template <class T>
class Mirrored {
 public:
  Mirrored() = default;
  Mirrored(Processor& processor, std::vector<T> values)
      : host_(std::move(values)), mirror_(processor.mirror(std::as_bytes(std::span(host_)))) {}

  [[nodiscard]] const std::vector<T>& host() const { return host_; }
  [[nodiscard]] std::span<const T> device() const { return {reinterpret_cast<const T*>(mirror_.get()), host_.size()}; }

 private:
  std::vector<T> host_;
  Buffer mirror_;
};

}  // namespace amr::detail
