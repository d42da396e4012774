#pragma once

#include "device/device.hpp"

namespace amr::detail {

/// The host's cores, through OpenMP.
class Cpu final : public Processor {
 public:
  Buffer allocate(std::size_t bytes) override;
  std::size_t available_bytes() override;
  Buffer mirror(std::span<const std::byte> host) override;
  void fetch(const Buffer& mirror, std::span<std::byte> host) override;
  void run(std::span<const JobBatch> batches) override;
  std::vector<Partial> run(const Launch& launch) override;
};

}  // namespace amr::detail
