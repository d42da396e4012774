// The air on its mesh, one step at a time.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <amr/poisson.hpp>

#include "les/buildings.hpp"
#include "les/fields.hpp"
#include "les/settings.hpp"

namespace les {

template <int D>
class Flow {
 public:
  Flow(const Settings& settings, Roofs roofs);

  /// Takes the run file's step, and shortens the last two to arrive exactly at its end. Throws if a fixed step is
  /// unstable for the present flow, or if the scalar's source is not in the air.
  void step();
  /// Throws what the next step would, for those causes.
  void check();
  /// Call this after writing to the fields. It removes the divergence, and renews what follows from them.
  void settle();

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] std::int64_t steps_taken() const { return steps_taken_; }
  /// Of the pressure solver, over all steps.
  [[nodiscard]] std::int64_t iterations() const { return iterations_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Roofs& roofs() const { return roofs_; }
  [[nodiscard]] amr::Mesh<D>& mesh() { return mesh_; }
  /// `spare` and `next` are free between steps.
  [[nodiscard]] Fields<D>& fields() { return fields_; }
  /// What a checkpoint must hold.
  [[nodiscard]] std::vector<amr::Kept> kept();

 private:
  void mark_blocks();
  void fit_to_mesh();
  void set_first_state();
  [[nodiscard]] double next_step() const;
  template <bool Plain>
  void take_stage(bool is_first, double dt, bool is_last);
  template <bool Plain>
  void carry_scalars(const Velocity<D>& carrier, bool is_first, double dt, bool is_last);
  void project(double per_second);
  void close();
  void release_scalar(double dt);

  Settings settings_;
  Roofs roofs_;
  amr::Mesh<D> mesh_;
  Fields<D> fields_;
  amr::Poisson<double, D> poisson_;
  std::array<double, 2> outlet_{};      ///< its area, and the volume that passes it in a second
  std::optional<Field<D>> affordable_;  ///< the share of its outflows that a cell's scalar lasts for
  std::optional<double> source_volume_;
  double time_ = 0;
  std::int64_t steps_taken_ = 0;
  std::int64_t iterations_ = 0;
};

}  // namespace les
