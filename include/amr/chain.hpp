// Temporal blocking: runs several launches on one part of the mesh while it is in the cache. On a GPU, the launches are
// replayed as a CUDA graph instead.
#pragma once

#include <cstddef>
#include <functional>

namespace amr {

struct ChainOptions {
  /// How much data one thread may keep in the cache. With 0, it is twice the L2 cache. No result depends on it.
  std::size_t cache_bytes = 0;
};

/// Calls `body` once, with bitwise the same results as a plain call. Its launches and swaps are deferred, and run
/// together when it ends or when a call needs their results.
void chain(const std::function<void()>& body, const ChainOptions& options = {});

}  // namespace amr
