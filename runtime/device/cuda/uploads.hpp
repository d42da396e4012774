// Gathers the tables that are bound for new memory on the device, and sends them in one copy for which nobody waits.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include <amr/detail/cuda/api.hpp>

#include "device/device.hpp"

namespace amr::detail::cuda {

class Uploads {
 public:
  /// More is not worth the pinned memory.
  static constexpr std::size_t most_bytes = std::size_t{64} << 20;

  /// Requires the start of an allocation that no launch has used.
  void add(std::byte* to, std::span<const std::byte> host);
  /// For memory that is freed.
  void drop(std::byte* to);
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  void send(cudaStream_t stream);
  /// The host has waited for the stream, so the pinned memory is free again.
  void note_arrival() { pinned_used_ = 0; }

 private:
  std::byte* reserve_pinned(std::size_t bytes, cudaStream_t stream);

  std::map<std::byte*, std::vector<std::byte>> waiting_;
  std::size_t bytes_ = 0;
  Buffer pinned_;
  std::size_t pinned_bytes_ = 0;
  std::size_t pinned_used_ = 0;
};

}  // namespace amr::detail::cuda
