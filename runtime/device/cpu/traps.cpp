#include "device/cpu/traps.hpp"

#include <pthread.h>

#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <utility>

#include "fail.hpp"

namespace amr::detail {
namespace {

struct Trap {
  int signal;
  const char* cause;
  struct sigaction former;
};

constexpr const char* bad_address =
    "it indexed an array far out of range, so memory may be damaged and the process should end";
constinit std::array traps{
    Trap{SIGFPE, "it divided an integer by zero, or the least integer by -1", {}},
    Trap{SIGABRT, "an assertion failed, or it called std::abort", {}},
    Trap{SIGSEGV, bad_address, {}},
    Trap{SIGBUS, bad_address, {}},
    Trap{SIGILL, "it did what C++ leaves undefined, such as to divide an integer by zero", {}},
};

/// Each thread's `sigjmp_buf`. A handler may not read a library's thread_local, since that can allocate.
pthread_key_t way_out;
constinit std::atomic<const char*> cause_of_trap = nullptr;

void handle_trap(int signal, siginfo_t* info, void* /*context*/) {
  for (const Trap& trap : traps) {
    if (trap.signal != signal) continue;
    if (void* place = pthread_getspecific(way_out)) {
      cause_of_trap = trap.cause;
      siglongjmp(*static_cast<sigjmp_buf*>(place), 1);
    }
    // An instruction that has faulted does so again, but a signal that was sent must be repeated.
    sigaction(signal, &trap.former, nullptr);
    if (info->si_code <= 0) std::raise(signal);
  }
}

}  // namespace

void catch_traps() {
  if (std::exchange(traps_are_caught, true)) return;
  pthread_key_create(&way_out, nullptr);
  struct sigaction action{};
  action.sa_sigaction = handle_trap;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  for (Trap& trap : traps) sigaction(trap.signal, &action, &trap.former);
}

void run_catching_traps(const std::function<void()>& code) {
  if (cause_of_trap.load(std::memory_order_relaxed) != nullptr) return;
  sigjmp_buf here;
  if (sigsetjmp(here, 0) == 0) {
    pthread_setspecific(way_out, &here);
    code();
  }
  pthread_setspecific(way_out, nullptr);
}

void throw_if_trapped(const char* who) {
  if (cause_of_trap.load(std::memory_order_relaxed) != nullptr)
    fail(who, ": ", cause_of_trap.exchange(nullptr), ". What it writes is partly updated");
}

}  // namespace amr::detail
