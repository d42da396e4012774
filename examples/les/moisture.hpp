// Clouds and warm rain, and the account of all water.
#pragma once

#include <array>
#include <vector>

#include "les/atmosphere.hpp"
#include "les/fields.hpp"

namespace les {

/// In kg, which is a mm, on each m2 of the domain.
struct Water {
  double vapour;
  double cloud;
  double rain;
  double rain_rate;  ///< in a second
  double fallen;
  double drift;  ///< the share of all water that nothing accounts for
};

class Moisture {
 public:
  /// Requires the first state.
  Moisture(const Settings& settings, const Atmosphere& atmosphere, Fields<3>& fields);

  /// To the vertical velocity in `next`.
  void add_buoyancy(double dt);
  /// Of the last stage, for one kind of water before it is replaced.
  void count_escapes(const Field<3>& q, const Velocity<3>& carrier, const Field<3>& share, const Transport& rules,
                     double dt);
  /// Lets the water change its phase and fall. `evaporated` is the volume integral that the surfaces have added.
  void end_step(double dt, double evaporated);
  void set_updraught(double time);

  [[nodiscard]] Water water() const;
  [[nodiscard]] std::vector<amr::Kept> kept();

 private:
  [[nodiscard]] Field<3>& kind(int number) const { return (*water_)[number].now; }

  const Settings* settings_;
  const Atmosphere* atmosphere_;
  Fields<3>* fields_;
  std::array<Scalar<3>, 3>* water_;
  // Volume integrals of mixing ratios.
  double first_ = 0;
  double gained_ = 0;  ///< from the surfaces and through the sides
  double fallen_ = 0;
  double landing_ = 0;  ///< in a second of the last step
};

}  // namespace les
