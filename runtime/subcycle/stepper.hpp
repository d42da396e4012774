// Runs the steps of all levels. With a ratio of 2 and three levels, the order is:
//
//     levels 0, 1 and 2, side by side   level 2   the rim of level 1 again
//     levels 1 and 2, side by side      level 2   the rim of level 1 again   the rim of level 0 again
//
// Levels that start together take each launch together, so that each finds the other's stages. A rim repeats its step
// only if that needs the means of the finer level's substeps, as a conserved flux does.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "mesh/partition.hpp"
#include "subcycle/arrangement.hpp"
#include "subcycle/links.hpp"

namespace amr::detail {

struct Subcycle {
  std::vector<FieldState*> state;
  double time;
  double dt;
  const std::function<void(double, double)>* step;
  Workload workload;
};

class Stepper {
 public:
  /// Requires a call that has been checked, and that outlives it.
  Stepper(MeshState& mesh, const Subcycle& call) : mesh_(&mesh), call_(&call), arranger_(mesh) {}

  /// If a step throws, the fields are whole again, but their levels may be at different times.
  void run();

 private:
  struct Step {
    Step(MeshState& mesh, const Subcycle& call, double time, double dt);

    Recording recording;
    Outline outline;
  };
  /// What a tier has, besides its pace.
  struct Progress {
    std::shared_ptr<const Step> step{};
    std::size_t next_action = 0;
    int marks = 0;
    Arrangement arrangement{};
    Arrangement arrangement_at_start{};
  };

  [[nodiscard]] std::int64_t steps_of(int level) const;
  std::shared_ptr<Step> record(int level, std::int64_t tick);
  void lay_out_tiers();
  void take_all_steps();
  Progress& show(const Pace& pace);
  void start(std::span<Pace> paces, std::int64_t tick);
  void repeat(Pace& rim);
  void keep_start(const Pace& rim, Plans::Copy copy);
  void run_side_by_side(std::span<const Pace> paces);
  /// Stops before the next coupled launch.
  void run_alone(const Pace& pace);
  void make_whole();

  MeshState* mesh_;
  const Subcycle* call_;
  Arranger arranger_;
  std::shared_ptr<Step> first_;  ///< the coarsest level's, which all others must resemble
  std::vector<Pace> paces_;      ///< from fine to coarse, and a level's rim after its bulk
  std::vector<Progress> progress_;
  std::optional<Links> links_;
  std::vector<FieldState*> used_;
};

}  // namespace amr::detail
