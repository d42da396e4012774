#include "les/walls.hpp"

#include "kernels/ground.amr.hpp"
#include "kernels/open_sides.amr.hpp"

namespace les {
namespace {

using amr::Side;

/// The eddies die at a wall with no slip, so only molecules carry anything through it.
template <int D>
void set_wall(Fields<D>& fields, int axis, Side side, Wall wall, double speed) {
  if (wall == Wall::periodic || wall == Wall::open) return;
  fields.velocity[axis].set_boundary(axis, side, amr::dirichlet(0));
  if (wall != Wall::no_slip) return;
  for (int along = 0; along < D; ++along)
    fields.velocity[along].set_boundary(axis, side, amr::dirichlet(along == 0 ? speed : 0));
  for (Field<D>* eddy : {&fields.km, &fields.kh}) eddy->set_boundary(axis, side, amr::dirichlet(0));
}

}  // namespace

template <int D>
void set_walls(Fields<D>& fields, const Settings& settings) {
  const Sides& sides = settings.sides;
  for (int axis = 0; axis < D; ++axis) {
    set_wall(fields, axis, Side::lower, sides.walls[axis][0], 0);
    set_wall(fields, axis, Side::upper, sides.walls[axis][1], axis == D - 1 ? sides.lid_speed : 0);
  }
  Field<D>& theta = fields.theta.now;
  if (!sides.temperatures.empty()) {
    theta.set_boundary(0, Side::lower, amr::dirichlet(sides.temperatures[0]));
    theta.set_boundary(0, Side::upper, amr::dirichlet(sides.temperatures[1]));
  }
  if (sides.ground.has_temperature && sides.walls[D - 1][0] != Wall::similarity)
    theta.set_boundary(D - 1, Side::lower, amr::dirichlet(sides.ground.value));
  const Sounding& sounding = settings.forces.temperature;
  if (!sides.is_periodic(D - 1) && sounding.inversion_height < settings.grid.height())
    theta.set_boundary(D - 1, Side::upper, amr::neumann(sounding.lapse_rate));
  if (!sides.is_open()) return;
  fields.scalar.now.set_boundary(0, Side::lower, amr::dirichlet(0));
  if (fields.tke) fields.tke->now.set_boundary(0, Side::lower, amr::dirichlet(least_tke));
}

template <int D>
void set_inflow(Fields<D>& fields, const Settings& settings) {
  for (int axis = 0; axis < D; ++axis)
    flow_in<D>(amr::dirichlet(fields.velocity[axis], 0, Side::lower), fields.stencil, settings.inflow(axis),
               amr::face(axis), 0);
  flow_in<D>(amr::dirichlet(fields.theta.now, 0, Side::lower), fields.stencil, {settings.forces.temperature}, amr::cell,
             1);
}

void set_ground_shear(Fields<3>& fields, const Settings& settings) {
  for (int axis = 0; axis < 2; ++axis)
    ground_shear(amr::neumann(fields.velocity[axis], 2, Side::lower), fields.velocity[axis],
                 settings.sides.ground.roughness);
}

void set_ground_fluxes(Fields<3>& fields, const Settings& settings) {
  const auto& [u, v, w] = fields.velocity;
  const Ground& ground = settings.sides.ground;
  Field<3>& theta = fields.theta.now;
  ground_viscosity(amr::dirichlet(fields.km, 2, Side::lower), u, v, theta, ground, settings.forces.viscosity);
  ground_value(amr::dirichlet(fields.kh, 2, Side::lower), fields.km);
  ground_lapse(amr::neumann(theta, 2, Side::lower), u, v, theta, fields.kh, ground, settings.heat.diffusivity);
}

template void set_walls(Fields<2>&, const Settings&);
template void set_walls(Fields<3>&, const Settings&);
template void set_inflow(Fields<2>&, const Settings&);
template void set_inflow(Fields<3>&, const Settings&);

}  // namespace les
