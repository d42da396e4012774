// Shares work among the OpenMP threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace amr::detail {

/// Items of about equal cost, which is counted in cells.
struct WorkGroup {
  std::int64_t items;
  std::int64_t cost_per_item;
};

/// Items `first` up to `last` of one group, with scratch memory that is aligned to 64 bytes.
using WorkFunction = std::function<void(std::size_t group, std::int64_t first, std::int64_t last, std::byte* scratch)>;

/// Runs every item once, in the floating-point mode of kernels. A thread starts on the same share each time, which
/// keeps its cache warm, and then helps the others. Throws std::bad_alloc only before any item has run.
void share_work(std::span<const WorkGroup> groups, std::size_t scratch_bytes, const WorkFunction& work);

/// The same for the host's own bookkeeping, which may throw. `cost_per_item` is roughly in nanoseconds.
void share_items(std::int64_t items, std::int64_t cost_per_item,
                 const std::function<void(std::int64_t first, std::int64_t last)>& work);

}  // namespace amr::detail
