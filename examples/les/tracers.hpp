#pragma once

#include <optional>
#include <vector>

#include <amr/app.hpp>

#include "les/flow.hpp"
#include "tracers.amr.hpp"

namespace les {

/// Points without mass that the wind carries, as the table [tracers] asks for them.
template <int D>
class Tracers {
 public:
  /// Makes the first release.
  Tracers(Flow<D>& flow, const amr::app::RunFile& file);

  /// Moves them through the step that the flow has just taken, and makes a release if one is due.
  void after_step();

  /// A checkpoint must hold these two.
  [[nodiscard]] const amr::Particles<Tracer<D>>& particles() const { return particles_; }
  [[nodiscard]] std::vector<amr::Kept> kept() { return {{"time of the tracers", time_}, {"releases", releases_}}; }

 private:
  void release();
  void move(double dt);

  Flow<D>* flow_;
  amr::Particles<Tracer<D>> particles_;
  std::vector<double> box_;  ///< both ends along each axis
  int count_;
  std::optional<double> interval_;
  double time_ = 0;
  int releases_ = 0;
};

}  // namespace les
