// Runs several launches on each part of the mesh while it is in cache, or on a GPU as one graph.
#pragma once

#include <cstddef>
#include <functional>

namespace amr {

struct ChainOptions {
  /// How much one thread may keep in cache. With 0, it is found from the CPU. No result depends on it.
  std::size_t cache_bytes = 0;
};

/// Calls `body` once, with the same results to the bit as a plain call. Its kernels and swaps are held back, and run
/// together when it ends or when something needs their results.
void chain(const std::function<void()>& body, const ChainOptions& options = {});

}  // namespace amr
