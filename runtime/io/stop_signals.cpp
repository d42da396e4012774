#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <utility>

#include <amr/files/stop_signals.hpp>

#include "field/mesh_state.hpp"

namespace amr {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM};

constinit std::atomic<bool> has_signal = false;
constinit std::mutex listeners_guard;
int listeners = 0;
std::array<struct sigaction, stop_signals.size()> former_actions;

}  // namespace

StopSignals::StopSignals(std::shared_ptr<detail::MeshState> mesh) : mesh_(std::move(mesh)) {
  const std::lock_guard lock(listeners_guard);
  if (listeners++ > 0) return;
  has_signal = false;
  struct sigaction action{};
  action.sa_handler = [](int) { has_signal = true; };
  action.sa_flags = SA_RESTART;
  for (std::size_t at = 0; at < stop_signals.size(); ++at) sigaction(stop_signals[at], &action, &former_actions[at]);
}

StopSignals::~StopSignals() {
  const std::lock_guard lock(listeners_guard);
  // After one signal the program is on its way out, which a repeat of it must not cut short.
  if (--listeners > 0 || has_signal) return;
  for (std::size_t at = 0; at < stop_signals.size(); ++at) sigaction(stop_signals[at], &former_actions[at], nullptr);
}

bool StopSignals::received() const {
  auto any = static_cast<std::byte>(has_signal.load());
  mesh_->comm().begin("the question whether to stop");
  mesh_->comm().combine({&any, 1}, detail::Combination::or_of_bytes);
  return any != std::byte{0};
}

}  // namespace amr
