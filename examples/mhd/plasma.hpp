// The plasma on its mesh, one step at a time.
#pragma once

#include <cmath>
#include <string>

#include <amr/field.hpp>
#include <amr/mesh.hpp>

#include "mhd/settings.hpp"
#include "mhd/variables.hpp"

namespace mhd {

/// All that one step hands to the next.
struct State {
  State(const amr::Mesh<2>& mesh, const std::string& prefix);

  amr::Field<Conserved, 2> q;
  amr::Field<double, 2> bx, by;
};

class Plasma {
 public:
  /// Builds the first mesh, and sets the initial condition.
  explicit Plasma(const Settings& settings);

  void step(double dt);
  /// Returns whether the mesh has changed.
  bool regrid();
  /// Must follow every change to `now`. It takes the next step's limit from it, and throws if it is not physical.
  void inspect(double time);
  /// Integrates the conserved variables, and brings the fields for pictures up to date.
  Conserved totals();
  [[nodiscard]] double error_of_wave(double time) const;

  amr::Mesh<2> mesh;
  State now;
  amr::Field<double, 2> density, gas_pressure, current;
  double stable_step = 0;
  // Over all cells and all steps so far.
  double least_pressure = HUGE_VAL;
  double most_divergence = 0;

 private:
  /// Sets `next_` to `now`, advanced by `dt` with the fluxes of `from`. Requires that `w_` is that of `from`.
  void advance(const State& from, double distance, double dt);

  Settings settings_;
  State next_;
  amr::Field<Primitive, 2> w_;
  amr::Field<Flux, 2> fx_, fy_;
  amr::Field<double, 2> ez_;
};

}  // namespace mhd
