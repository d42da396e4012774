// The threads of the emulated device. One that must wait keeps a stack of its own, and the others share one.
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <numeric>
#include <utility>
#include <vector>

#include <amr/detail/cuda/work.hpp>

#include "device/emulator/orders.hpp"

namespace amr::detail::emulated {

Seat seat;
unsigned lanes = 32;
bool is_device = false;

namespace {

constexpr unsigned most_lanes = 64;
/// A GPU grants a thread 512 KiB.
constexpr std::size_t stack_bytes = std::size_t{2} << 20;

/// Where a stack stopped. swapcontext would make a system call at each switch, and take twenty times as long.
struct Fiber {
  std::array<void*, 5> interface{};
  bool started = false;
  ucontext_t start{};
};

[[gnu::noinline, gnu::no_sanitize_address]] void resume(Fiber& to) {
  if (!std::exchange(to.started, true)) setcontext(&to.start);
  __builtin_longjmp(to.interface.data(), 1);
}

[[gnu::noinline, gnu::no_sanitize_address]] void switch_fiber(Fiber& from, Fiber& to) {
  if (__builtin_setjmp(from.interface.data()) == 0) resume(to);
}

[[noreturn]] void stop(const char* cause) {
  std::fprintf(stderr, "emulated CUDA: %s, in thread block %u\n", cause, seat.block);
  std::abort();
}

class Scheduler {
 public:
  Scheduler() {
    main_.started = true;
    constexpr std::size_t room = 65536;
    auto* memory = static_cast<std::byte*>(mmap(nullptr, 2 * room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if (mprotect(memory, room, PROT_READ | PROT_WRITE) != 0) stop("no shared memory");
    shared_end_ = memory + room;
  }

  [[nodiscard]] std::byte* shared() const { return shared_; }

  void run(const Order& launch, const void* parameters) {
    call_ = launch.call;
    parameters_ = parameters;
    shared_ = shared_end_ - ((launch.shared_bytes + 15) / 16 * 16);
    const unsigned blocks = launch.blocks.x;
    seat.count = launch.threads.x;
    std::uint64_t step = 1 + below(blocks);
    while (std::gcd(step, blocks) != 1) ++step;
    seat.block = below(blocks);
    for (unsigned done = 0; done < blocks; ++done) {
      run_block();
      seat.block = (seat.block + step) % blocks;
    }
  }

  void barrier() { wait(at_barrier_, seat.count); }

  std::uint64_t exchange(std::uint64_t bits, unsigned lane) {
    Warp& warp = warps_[seat.index / lanes];
    // A lane may reach the next shuffle before another has read this one.
    auto& given = warp.given[warp.round];
    given[seat.index % lanes] = bits;
    if (warp.waiting.size() + 1 == lanes) warp.round ^= 1;
    wait(warp.waiting, lanes);
    return given[lane];
  }

 private:
  struct Thread {
    unsigned index;
    Fiber* fiber;  ///< null until it has waited
  };

  struct Warp {
    std::vector<Thread> waiting;
    std::array<std::array<std::uint64_t, most_lanes>, 2> given{};
    int round = 0;
  };

  unsigned below(std::size_t count) {
    random_ = (random_ * 6364136223846793005U) + 1442695040888963407U;
    return static_cast<unsigned>(((random_ >> 32U) * count) >> 32U);
  }

  void run_block() {
    std::fill(shared_, shared_end_, std::byte{0xff});
    ready_.resize(seat.count);
    for (unsigned index = 0; index < seat.count; ++index) ready_[index] = {index, nullptr};
    unfinished_ = seat.count;
    pass_on(false);
    if (unfinished_ > 0) stop("some threads wait at a barrier or a shuffle that others never reach");
  }

  void wait(std::vector<Thread>& waiting, std::size_t expected) {
    waiting.push_back({seat.index, running_});
    if (waiting.size() == expected) {
      ready_.insert(ready_.end(), waiting.begin(), waiting.end());
      waiting.clear();
    }
    pass_on(false);
  }

  /// Runs any thread that is ready, and returns when the present fiber has work again.
  void pass_on(bool is_free) {
    Fiber* next = &main_;
    if (!ready_.empty()) {
      Thread& chosen = ready_[below(ready_.size())];
      seat.index = chosen.index;
      next = chosen.fiber != nullptr ? chosen.fiber : (is_free ? running_ : spare_fiber());
      chosen = ready_.back();
      ready_.pop_back();
    }
    if (next == running_) return;
    if (is_free) spare_.push_back(running_);
    switch_fiber(*std::exchange(running_, next), *next);
  }

  Fiber* spare_fiber() {
    if (spare_.empty()) return new_fiber();
    Fiber* fiber = spare_.back();
    spare_.pop_back();
    return fiber;
  }

  Fiber* new_fiber() {
    void* stack = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) stop("no memory for a thread's stack");
    mprotect(stack, sysconf(_SC_PAGESIZE), PROT_NONE);
    Fiber& fiber = fibers_.emplace_back();
    getcontext(&fiber.start);
    fiber.start.uc_stack.ss_sp = stack;
    // The tops of the stacks must not all compete for one cache set.
    fiber.start.uc_stack.ss_size = stack_bytes - (fibers_.size() * 17 * 64 % 65536);
    makecontext(&fiber.start, work, 0);
    return &fiber;
  }

  [[noreturn]] static void work();

  Call call_{};
  const void* parameters_ = nullptr;
  std::byte* shared_ = nullptr;
  std::byte* shared_end_ = nullptr;
  std::uint64_t random_ = 1;
  Fiber main_;
  Fiber* running_ = &main_;
  std::deque<Fiber> fibers_;
  std::vector<Fiber*> spare_;
  std::vector<Thread> ready_;
  std::vector<Thread> at_barrier_;
  std::array<Warp, 32> warps_;
  unsigned unfinished_ = 0;
};

/// Only the device's process makes one.
Scheduler* scheduler = nullptr;

void Scheduler::work() {
  for (;;) {
    scheduler->call_.run_thread(scheduler->parameters_);
    --scheduler->unfinished_;
    scheduler->pass_on(true);
  }
}

}  // namespace

void run_grid(const Order& launch, const void* parameters) {
  if (scheduler == nullptr) scheduler = new Scheduler;
  scheduler->run(launch, parameters);
}

std::byte* shared_memory() { return scheduler->shared(); }

void amr_emulated_barrier() { scheduler->barrier(); }

std::uint64_t exchange(std::uint64_t bits, unsigned lane) { return scheduler->exchange(bits, lane); }

}  // namespace amr::detail::emulated
