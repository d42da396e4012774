// The conditions at the domain's closed sides, ground and top.
#pragma once

#include "les/atmosphere.hpp"
#include "les/fields.hpp"
#include "les/site/site.hpp"

namespace les {

/// Those that never change.
template <int D>
void set_walls(Fields<D>& fields, const Settings& settings, const Atmosphere& atmosphere);

/// Under Monin-Obukhov similarity, the shear comes before the subgrid model, and the fluxes after it.
void set_ground_shear(Fields<3>& fields, const Settings& settings);
/// Unless `drags` is empty, it has the ground's drag coefficients.
void set_ground_fluxes(Fields<3>& fields, const Settings& settings, const Plan& drags);

}  // namespace les
