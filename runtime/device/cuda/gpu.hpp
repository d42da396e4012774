#pragma once

#include <cstddef>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include <amr/detail/cuda/api.hpp>

#include "device/cuda/tables.hpp"
#include "device/cuda/tuning.hpp"
#include "device/device.hpp"

namespace amr::detail {

/// The GPU of this rank. All its work runs in order on one stream, and the host waits only for results.
class Gpu final : public Backend {
 public:
  [[nodiscard]] Device kind() const override { return cuda::platform; }
  Buffer allocate(std::size_t bytes) override;
  Mailbox allocate_mailbox(std::size_t bytes, bool mpi_reaches_device) override;
  std::size_t available_bytes() override;
  Buffer mirror(std::span<const std::byte> host) override;
  Buffer mirror_to_fetch(std::span<std::byte> host) override;
  void refresh(const Buffer& mirror, std::span<const std::byte> host) override;
  void fetch(const void* from, std::span<std::byte> host) override;
  void store(void* to, std::span<const std::byte> host) override;
  void check(const KernelInfo& kernel) override;
  using Backend::run;
  void run(std::span<const JobBatch> batches) override;
  Outcome run(const Launch& launch) override;
  ParticleOutcome run(const ParticleLaunch& launch) override;
  void run(const PatchBatch& batch) override;
  void copy_records(const std::byte* from, std::byte* to, std::int64_t record_bytes,
                    std::span<const RecordCopy> copies) override;
  void synchronize() override;
  void open_chain(const ChainOptions& options) override;
  void close_chain() override;
  std::optional<WayFacts> last_way(const KernelInfo& kernel) override;

 private:
  /// Memory that is kept from launch to launch, and only grows.
  class Workspace {
   public:
    std::byte* reserve(std::size_t bytes);

   private:
    Buffer buffer_;
    std::size_t bytes_ = 0;
  };

  void run_built_in(std::span<const JobBatch* const> batches);
  void run_with_transfers(const JobBatch& batch);
  std::vector<std::byte> pack_arguments(const KernelInfo& kernel, std::span<const void* const> arguments);

  /// Host threads with meshes of their own share the workspaces.
  std::mutex guard_;
  Workspace scratch_;
  Workspace results_;
  Workspace arguments_;
  cuda::Tables tables_;
  cuda::Tuner tuner_;
  std::pair<int, std::size_t> last_way_{};  ///< its variant, and its shared memory
};

}  // namespace amr::detail
