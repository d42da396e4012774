#include "device/cuda/tuning.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "device/cuda/stream.hpp"

namespace amr::detail::cuda {
namespace {

/// The first also loads the code.
constexpr int trials_each = 2;

cudaEvent_t recorded_event() {
  const Stream::Locked stream;
  cudaStream_t handle = stream->after_all();
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "making an event");
  check(cudaEventRecord(event, handle), "recording an event");
  return event;
}

}  // namespace

Tuner::Trials& Tuner::trials_of(const Case& launch) {
  const int size_class = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(launch.cells))) / 2;
  const auto [found, is_new] = trials_.try_emplace({launch.kernel, launch.suitable, launch.edge_log2, size_class});
  std::vector<int>& planned = found->second.planned;
  if (is_new) found->second.chosen = std::countr_zero(launch.suitable);
  if (!is_new || std::has_single_bit(launch.suitable)) return found->second;
  for (int round = 0; round < trials_each; ++round)
    for (Variants left = launch.suitable; left != 0; left &= left - 1) planned.push_back(std::countr_zero(left));
  // No way always comes first, where the caches are cold.
  std::ranges::rotate(planned, planned.begin() + (std::ssize(trials_) % std::ssize(planned)));
  return found->second;
}

Tuner::Trial Tuner::begin(const Trials& trials, std::int64_t cells) {
  return {trials.planned.back(), cells, {recorded_event(), cudaEventDestroy}, {nullptr, cudaEventDestroy}};
}

void Tuner::finish(Trials& trials, Trial trial) {
  trial.end.reset(recorded_event());
  trials.running.push_back(std::move(trial));
  trials.planned.pop_back();
}

/// Until the last trial has ended, it is the first way.
int Tuner::choose(Trials& trials) {
  if (trials.running.empty()) return trials.chosen;
  const cudaError_t ended = cudaEventQuery(trials.running.back().end.get());
  if (ended == cudaErrorNotReady) return trials.chosen;
  check(ended, "asking for the time of a kernel");
  double least = HUGE_VAL;
  for (const Trial& trial : std::exchange(trials.running, {})) {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, trial.start.get(), trial.end.get()), "asking for the time of a kernel");
    if (const double each = milliseconds / static_cast<double>(trial.cells); each < least)
      least = each, trials.chosen = trial.variant;
  }
  return trials.chosen;
}

}  // namespace amr::detail::cuda
