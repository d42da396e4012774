// The air on its mesh, one step at a time.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <amr/poisson.hpp>

#include "les/atmosphere.hpp"
#include "les/fields.hpp"
#include "les/forcing.hpp"
#include "les/moisture.hpp"
#include "les/open_sides.hpp"
#include "les/radiation/surfaces.hpp"
#include "les/settings.hpp"
#include "les/site/site.hpp"

namespace les {

template <int D>
class Flow {
 public:
  Flow(const Settings& settings, Site site);
  Flow(const Flow&) = delete;
  Flow& operator=(const Flow&) = delete;
  ~Flow() = default;

  /// Takes the run file's step, and shortens the last two to arrive exactly at its end. Throws if a fixed step is
  /// unstable for the present flow, or if the scalar's source is not in the air.
  void step();
  /// Spins the surfaces up, unless that has been done. Throws what the next step would, for those causes.
  void prepare();
  /// Call this after writing to the fields. It removes the divergence, and renews what follows from them.
  void settle();

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] std::int64_t steps_taken() const { return steps_taken_; }
  /// Of the pressure solver, over all steps.
  [[nodiscard]] std::int64_t iterations() const { return iterations_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Site& site() const { return site_; }
  /// These are null if their part is off.
  [[nodiscard]] Surfaces* surfaces() { return surfaces_ ? &*surfaces_ : nullptr; }
  [[nodiscard]] Moisture* moisture() { return moisture_ ? &*moisture_ : nullptr; }
  [[nodiscard]] amr::Mesh<D>& mesh() { return mesh_; }
  /// `spare` and `next` are free between steps.
  [[nodiscard]] Fields<D>& fields() { return fields_; }
  /// What a checkpoint must hold.
  [[nodiscard]] std::vector<amr::Kept> kept();
  void before_saving();
  void after_loading();

 private:
  void mark_blocks();
  void fit_to_mesh();
  void set_first_state();
  [[nodiscard]] double next_step() const;
  template <bool Plain>
  void take_stage(bool is_first, double dt, bool is_last);
  template <bool Plain>
  void carry_scalars(const Velocity<D>& carrier, bool is_first, double dt, bool is_last);
  template <bool Plain>
  void carry_positive(Scalar<D>& q, const Velocity<D>& carrier, bool is_first, double dt, bool limits);
  void lift_column(double dt);
  void spin_up();
  void project(double per_second);
  void close();
  void release_scalar(double dt);

  Settings settings_;
  Site site_;
  Atmosphere atmosphere_;
  amr::Mesh<D> mesh_;
  Fields<D> fields_;
  amr::Poisson<double, D> poisson_;
  OpenSides<D> open_sides_;
  std::optional<Forcing> forcing_;  ///< these three only in 3D
  std::optional<Moisture> moisture_;
  std::optional<Surfaces> surfaces_;
  std::optional<Field<D>> affordable_;  ///< the share of its outflows that a cell's scalar lasts for
  std::optional<double> source_volume_;
  double time_ = 0;
  std::int64_t steps_taken_ = 0;
  std::int64_t iterations_ = 0;
};

}  // namespace les
