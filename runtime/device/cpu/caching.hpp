// Non-temporal stores speed some kernels by a third and slow others, and which depends on the CPU. So the first
// large launches of each kernel try both ways.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <utility>

#include <amr/detail/kernel_info.hpp>
#include <amr/detail/work.hpp>

namespace amr::detail {

class CachingChoices {
 public:
  /// As `ChainOptions` has it, for the calling host thread.
  static inline thread_local std::size_t bytes_for_each_thread = 0;

  /// Calls `run(caching)` once.
  void run(const KernelInfo& kernel, std::int64_t cells, auto run) {
    if (!is_open(kernel, cells)) return run(Caching::through);
    const Caching caching = choose(kernel, cells);
    const auto start = std::chrono::steady_clock::now();
    run(caching);
    record(kernel, cells, caching, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }

  Caching choose(const KernelInfo& kernel, std::int64_t cells);
  void record(const KernelInfo& kernel, std::int64_t cells, Caching caching, double seconds);

 private:
  struct Trials {
    int count = 0;
    std::array<double, 2> least_seconds_a_cell{1e300, 1e300};  ///< through the cache, and past it
  };

  static bool is_open(const KernelInfo& kernel, std::int64_t cells);
  Trials& trials_of(const KernelInfo& kernel, std::int64_t cells);

  std::mutex mutex_;
  std::map<std::pair<const KernelInfo*, int>, Trials> trials_;
};

}  // namespace amr::detail
