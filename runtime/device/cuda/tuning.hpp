// Which way of a kernel is fastest depends on the GPU and on the mesh. So its first launches try each, timed by events
// for which the host never waits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <tuple>
#include <type_traits>
#include <vector>

#include <amr/detail/cuda/api.hpp>

namespace amr::detail::cuda {

/// A bit for each of a kernel's variants.
using Variants = unsigned;

class Tuner {
 public:
  /// Launches of one kernel that are alike enough to share a choice.
  struct Case {
    const Kernel* kernel;
    Variants suitable;
    int edge_log2;  ///< of the blocks that hold most cells
    std::int64_t cells;
  };

  /// Calls `run(variant)` once.
  void run(const Case& launch, auto run) {
    Trials& trials = trials_of(launch);
    if (trials.planned.empty()) return run(choose(trials));
    Trial trial = begin(trials, launch.cells);
    run(trial.variant);
    finish(trials, std::move(trial));
  }

 private:
  using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, cudaError_t (*)(cudaEvent_t)>;

  struct Trial {
    int variant;
    std::int64_t cells;
    Event start;
    Event end;
  };
  struct Trials {
    std::vector<int> planned;  ///< the variants that are still to be tried, the next last
    std::vector<Trial> running;
    int chosen = 0;
  };

  Trials& trials_of(const Case& launch);
  static Trial begin(const Trials& trials, std::int64_t cells);
  static void finish(Trials& trials, Trial trial);
  static int choose(Trials& trials);

  std::map<std::tuple<const Kernel*, Variants, int, int>, Trials> trials_;
};

}  // namespace amr::detail::cuda
