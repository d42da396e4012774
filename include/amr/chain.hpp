// A sequence of launches that a GPU replays as one CUDA graph.
#pragma once

#include <cstddef>
#include <functional>

namespace amr {

struct ChainOptions {
  /// How much data one thread of a CPU may keep in the cache. A launch with more may write past the cache. With 0, all
  /// threads together may keep 32 MiB. No result depends on it.
  std::size_t cache_bytes = 0;
};

/// Calls `body` once, with bitwise the same results as a plain call. A GPU collects its launches, and starts them
/// together when it ends or when a call needs their results.
void chain(const std::function<void()>& body, const ChainOptions& options = {});

}  // namespace amr
