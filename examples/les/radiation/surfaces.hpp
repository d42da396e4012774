// The ground, the buildings and the leaves under the sun, and their exchange with the air.
//
// They run one interval ahead of the air, which then receives exactly the heat and the water that they have given off.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <amr/amr.hpp>

#include "les/atmosphere.hpp"
#include "les/fields.hpp"
#include "les/kernels/balance.hpp"
#include "les/radiation/radiosity.hpp"

namespace les {

/// The columns of energy.csv after the time. Fluxes are over the area of the domain.
inline constexpr std::array budget_names{"zenith",        "azimuth",        "beam",          "diffuse",
                                         "sky_long_wave", "net_short_wave", "net_long_wave", "sensible",
                                         "latent",        "conducted",      "albedo",        "canyon_albedo"};
using Budget = std::array<double, budget_names.size()>;

/// What is mapped for each column. All but the first are at the height of a pedestrian, and NaN in a building.
inline constexpr std::array street_names{"surface_temperature", "radiant_temperature", "wbgt", "air_temperature",
                                         "wind_speed"};

class Surfaces {
 public:
  Surfaces(const Settings& settings, const Site& site, const Atmosphere& atmosphere, const amr::Mesh<3>& mesh,
           Fields<3>& fields);

  /// Brings the materials from the temperature of the air to that of the first moment.
  void spin_up();
  /// Gives the air what comes in this time, and returns the volume integral of the vapour.
  double release(double time, double dt);

  [[nodiscard]] std::vector<amr::Kept> kept();
  void before_saving();
  void after_loading();

  [[nodiscard]] const Plan& drags() const { return drags_; }
  /// These are of the interval that ends at `until`.
  [[nodiscard]] double until() const { return static_cast<double>(intervals_) * settings_.interval; }
  [[nodiscard]] const Budget& budget() const { return budget_; }
  /// With the quantities of a column side by side. Temperatures are in kelvins.
  [[nodiscard]] const std::vector<double>& streets() const { return streets_; }
  [[nodiscard]] Radiosity& radiosity() { return radiosity_; }

 private:
  [[nodiscard]] std::vector<Ambient> sample_air();
  [[nodiscard]] AirColumn column_of_air() const;
  void advance(double time, double dt, const std::vector<Ambient>& air);
  void hand_over(const std::vector<Ambient>& air);

  Radiation settings_;
  Air air_;
  Grid grid_;
  const Atmosphere* atmosphere_;
  Fields<3>* fields_;
  Radiosity radiosity_;
  FacetField<Strata> inside_{radiosity_.mesh.surface(), "inside"};
  FacetField<Ambient> ambient_{radiosity_.mesh.surface(), "ambient"};
  FacetField<std::array<double, 4>> outcome_{radiosity_.mesh.surface(), "outcome"};
  amr::Stations<double, 3> probes_;
  amr::Sources<3> sources_;
  Field<3> heating_;
  std::optional<Field<3>> moistening_;

  std::int64_t intervals_ = 0;
  Budget budget_{};
  Plan drags_;
  std::vector<double> streets_;
  std::array<std::vector<double>, 3> saved_;  ///< the facets' fields, which are of another mesh than the checkpoint
};

}  // namespace les
