#include "les/walls.hpp"

#include <utility>

#include "kernels/ground.amr.hpp"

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
void set_walls(Fields<D>& fields, const Settings& settings, const Atmosphere& atmosphere) {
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
  const Sounding& formula = settings.forces.temperature;
  const double slope = (atmosphere.theta.back() - atmosphere.theta.end()[-2]) / (settings.grid.spacing(D - 1) / 2);
  if (!sides.is_periodic(D - 1) && formula.inversion_height < settings.grid.height())
    theta.set_boundary(D - 1, Side::upper, amr::neumann(settings.sounding.empty() ? formula.lapse_rate : slope));
  if (!settings.updraught || !fields.water) return;
  for (const Side side : {Side::lower, Side::upper}) fields.velocity[2].set_boundary(2, side, amr::neumann(0));
  for (double value = atmosphere.vapour[0]; Scalar<D> & kind : *fields.water)
    kind.now.set_boundary(2, Side::lower, amr::dirichlet(std::exchange(value, 0)));
}

void set_ground_shear(Fields<3>& fields, const Settings& settings) {
  for (int axis = 0; axis < 2; ++axis)
    ground_shear(amr::neumann(fields.velocity[axis], 2, Side::lower), fields.velocity[axis],
                 settings.sides.ground.roughness);
}

void set_ground_fluxes(Fields<3>& fields, const Settings& settings, const Plan& drags) {
  const auto& [u, v, w] = fields.velocity;
  const Ground& ground = settings.sides.ground;
  Field<3>& theta = fields.theta.now;
  const auto viscosity = amr::dirichlet(fields.km, 2, Side::lower);
  if (drags.empty())
    ground_viscosity(viscosity, u, v, theta, ground, settings.forces.viscosity);
  else
    ground_viscosity_by_drag(viscosity, u, v, ground, settings.forces.viscosity, drags, settings.grid.plot());
  ground_value(amr::dirichlet(fields.kh, 2, Side::lower), fields.km);
  ground_lapse(amr::neumann(theta, 2, Side::lower), u, v, theta, fields.kh, ground, settings.heat.diffusivity);
}

template void set_walls(Fields<2>&, const Settings&, const Atmosphere&);
template void set_walls(Fields<3>&, const Settings&, const Atmosphere&);

}  // namespace les
