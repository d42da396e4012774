#include "device/cpu/threads.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <exception>
#include <mutex>
#include <vector>

#include <amr/detail/float_mode.hpp>
#include "device/cpu/crowding.hpp"

namespace amr::detail {
namespace {

/// Less work than this takes about as long as waking the threads.
constexpr std::int64_t least_shared_cost = 4096;
constexpr std::int64_t least_chunk_cost = 1024;
constexpr std::int64_t chunks_per_thread = 32;

struct alignas(64) CacheLine {
  std::array<std::byte, 64> bytes;
};

struct alignas(64) Share {
  std::atomic<std::size_t> next;
  std::size_t end = 0;
  Crowding::Clock::duration busy{};  ///< of the thread whose share it is
};

struct Chunk {
  std::size_t group;
  std::int64_t first;
  std::int64_t last;
};

std::vector<Chunk> cut_into_chunks(std::span<const WorkGroup> groups, std::int64_t chunk_cost) {
  std::vector<Chunk> chunks;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const auto [items, cost] = groups[group];
    const std::int64_t step = std::max<std::int64_t>(1, chunk_cost / std::max<std::int64_t>(1, cost));
    for (std::int64_t first = 0; first < items; first += step)
      chunks.push_back({group, first, std::min(first + step, items)});
  }
  return chunks;
}

/// Kept from launch to launch for each host thread. It is freed when that thread ends, and may be needed again after
/// that, by the destructor of a static object.
class ScratchMemory {
 public:
  explicit ScratchMemory(std::size_t lines) : lines_(released ? &own_ : &kept.lines) {
    if (lines_->size() < lines) *lines_ = std::vector<CacheLine>(lines);
  }
  std::byte* at(std::size_t line) { return reinterpret_cast<std::byte*>(lines_->data() + line); }

 private:
  struct Kept {  // NOLINT(cppcoreguidelines-special-member-functions)
    std::vector<CacheLine> lines;
    ~Kept() { released = true; }
  };
  static inline thread_local bool released = false;
  static inline thread_local Kept kept;

  std::vector<CacheLine> own_;
  std::vector<CacheLine>* lines_;
};

}  // namespace

void share_work(std::span<const WorkGroup> groups, std::size_t scratch_bytes, const WorkFunction& work) {
  std::int64_t cost = 0;
  for (const WorkGroup& group : groups) cost += group.items * group.cost_per_item;
  static thread_local Crowding crowding;
  const int wanted = cost < least_shared_cost ? 1 : omp_get_max_threads();
  const int threads = wanted == 1 ? 1 : crowding.threads(wanted, Crowding::Clock::now());
  // The gap keeps one thread's hardware prefetcher out of the next thread's scratch.
  const std::size_t scratch_lines = (scratch_bytes / sizeof(CacheLine)) + 65;
  ScratchMemory scratch(threads * scratch_lines);

  if (threads == 1) {
    const KernelFloatMode mode;
    for (std::size_t group = 0; group < groups.size(); ++group) work(group, 0, groups[group].items, scratch.at(0));
    return;
  }

  const auto chunks = cut_into_chunks(groups, std::max(least_chunk_cost, cost / (threads * chunks_per_thread)));
  std::vector<Share> shares(threads);
  for (int thread = 0; thread < threads; ++thread) {
    shares[thread].next = chunks.size() * thread / threads;
    shares[thread].end = chunks.size() * (thread + 1) / threads;
  }
  const auto start = Crowding::Clock::now();
#pragma omp parallel num_threads(threads)
  {
    const KernelFloatMode mode;
    const int self = omp_get_thread_num();
    const auto own_start = Crowding::Clock::now();
    for (int turn = 0; turn < threads; ++turn) {
      Share& share = shares[(self + turn) % threads];
      while (share.next.load(std::memory_order_relaxed) < share.end) {
        const std::size_t taken = share.next.fetch_add(1, std::memory_order_relaxed);
        if (taken >= share.end) break;
        work(chunks[taken].group, chunks[taken].first, chunks[taken].last, scratch.at(self * scratch_lines));
      }
    }
    shares[self].busy = Crowding::Clock::now() - own_start;
  }
  crowding.note(threads, start, Crowding::Clock::now(), std::ranges::max_element(shares, {}, &Share::busy)->busy);
}

void share_items(std::int64_t items, std::int64_t cost_per_item,
                 const std::function<void(std::int64_t first, std::int64_t last)>& work) {
  std::mutex guard;
  std::exception_ptr failure;
  const WorkGroup group{items, cost_per_item};
  share_work({&group, 1}, 0, [&](std::size_t, std::int64_t first, std::int64_t last, std::byte*) {
    try {
      work(first, last);
    } catch (...) {
      const std::scoped_lock lock(guard);
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace amr::detail
