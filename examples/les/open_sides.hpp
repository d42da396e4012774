// The inflow, and a convective outflow opposite it, along x or y or both.
#pragma once

#include <array>

#include "les/atmosphere.hpp"
#include "les/fields.hpp"
#include "les/site/site.hpp"

namespace les {

/// Nothing here does anything if no side is open.
template <int D>
class OpenSides {
 public:
  OpenSides(const Settings& settings, const Site& site, const Atmosphere& atmosphere, Fields<D>& fields)
      : settings_(&settings), site_(&site), atmosphere_(&atmosphere), fields_(&fields) {}

  /// These two are for each new mesh, and require its stencil.
  void measure();
  void set_inflow(double time);

  /// A turbulent inflow changes once in a step.
  void let_gusts_in(double time);
  /// Sets the outflow for the end of a stage, whose tendencies were those of `latest`.
  void let_out(const Velocity<D>& latest, double dt);
  /// Takes this volume in a second from the outflow, evenly.
  void remove_excess(double excess);

 private:
  void let_wind_in(double time);
  void for_each_axis(const auto& visit) const;

  const Settings* settings_;
  const Site* site_;
  const Atmosphere* atmosphere_;
  Fields<D>* fields_;
  std::array<double, 2> areas_{};  ///< of the outflows
  std::array<double, 2> speeds_{};
};

}  // namespace les
