// The conditions at the domain's sides, ground and top.
#pragma once

#include "les/fields.hpp"
#include "les/settings.hpp"

namespace les {

/// Those that never change.
template <int D>
void set_walls(Fields<D>& fields, const Settings& settings);

/// For each new mesh. Requires its stencil.
template <int D>
void set_inflow(Fields<D>& fields, const Settings& settings);

/// Under Monin-Obukhov similarity, the shear comes before the subgrid model, and the fluxes after it.
void set_ground_shear(Fields<3>& fields, const Settings& settings);
void set_ground_fluxes(Fields<3>& fields, const Settings& settings);

}  // namespace les
