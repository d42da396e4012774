#pragma once

#include <cstddef>
#include <list>
#include <span>
#include <vector>

#include "device/device.hpp"

namespace amr::detail::cuda {

/// The device's copies of the tables that kernels were last given. Each is compared with the host's at every use, so a
/// table is never stale, and one that has not changed is not sent again.
class Tables {
 public:
  const void* on_device(std::span<const std::byte> host);
  /// Frees those that were used longest ago. It must not come in the middle of a launch's arguments.
  void trim();

 private:
  struct Copy {
    const std::byte* origin;
    std::vector<std::byte> bytes;
    Buffer buffer;
  };

  std::list<Copy> copies_;  ///< the last used first
};

}  // namespace amr::detail::cuda
