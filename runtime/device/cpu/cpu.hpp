#pragma once

#include <amr/detail/cpu/code.hpp>

#include "device/cpu/caching.hpp"
#include "device/device.hpp"

namespace amr::detail {

/// The host's cores, through OpenMP.
class Cpu final : public Backend {
 public:
  [[nodiscard]] Device kind() const override { return Device::cpu; }
  Buffer allocate(std::size_t bytes) override;
  Mailbox allocate_mailbox(std::size_t bytes, bool /*mpi_reaches_device*/) override { return {allocate(bytes)}; }
  std::size_t available_bytes() override;
  Buffer mirror(std::span<const std::byte> host) override;
  Buffer mirror_to_fetch(std::span<std::byte> host) override { return mirror(host); }
  void refresh(const Buffer& mirror, std::span<const std::byte> host) override;
  void fetch(const void* from, std::span<std::byte> host) override;
  void store(void* to, std::span<const std::byte> host) override;
  void check(const KernelInfo& /*kernel*/) override {}
  void run(std::span<const JobBatch> batches) override;
  Outcome run(const Launch& launch) override;
  ParticleOutcome run(const ParticleLaunch& launch) override;
  void run(const PatchBatch& batch) override;
  void copy_records(const std::byte* from, std::byte* to, std::int64_t record_bytes,
                    std::span<const RecordCopy> copies) override;
  void synchronize() override {}
  void open_chain(const ChainOptions& options) override { CachingChoices::bytes_for_each_thread = options.cache_bytes; }
  void close_chain() override { CachingChoices::bytes_for_each_thread = 0; }

 private:
  CachingChoices caching_;
};

}  // namespace amr::detail
