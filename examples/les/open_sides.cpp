#include "les/open_sides.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "kernels/open_sides.amr.hpp"
#include "kernels/setup.amr.hpp"

namespace les {
namespace {

amr::Side ahead(int sense) { return sense > 0 ? amr::Side::upper : amr::Side::lower; }

}  // namespace

template <int D>
void OpenSides<D>::for_each_axis(const auto& visit) const {
  for (int axis = 0; axis < 2; ++axis)
    if (const int sense = settings_->sides.through[axis]; sense != 0) visit(axis, sense);
}

template <int D>
void OpenSides<D>::measure() {
  for_each_axis([&](int axis, int sense) {
    const auto [area, volume] =
        measure_passage<D>(fields_->fluid, axis, sense, atmosphere_->wind[axis], site_->ground, settings_->grid.plot());
    if (area == 0)
      throw std::runtime_error(fmt::format("buildings close the whole outflow, at the {} end of {}",
                                           sense > 0 ? "upper" : "lower", "xy"[axis]));
    areas_[axis] = area;
    speeds_[axis] = volume / area;
  });
}

template <int D>
void OpenSides<D>::set_inflow(double time) {
  Fields<D>& f = *fields_;
  let_wind_in(time);
  for_each_axis([&](int axis, int sense) {
    const amr::Side side = ahead(-sense);
    carry_in<D>(amr::dirichlet(f.theta.now, axis, side), atmosphere_->theta, atmosphere_->top);
    f.scalar.now.set_boundary(axis, side, amr::dirichlet(0));
    if (f.tke) f.tke->now.set_boundary(axis, side, amr::dirichlet(least_tke));
    if (!f.water) return;
    carry_in<D>(amr::dirichlet((*f.water)[0].now, axis, side), atmosphere_->vapour, atmosphere_->top);
    for (const int kind : {1, 2}) (*f.water)[kind].now.set_boundary(axis, side, amr::dirichlet(0));
  });
}

template <int D>
void OpenSides<D>::let_wind_in(double time) {
  for_each_axis([&](int axis, int sense) {
    for (int component = 0; component < D; ++component)
      flow_in<D>(amr::dirichlet(fields_->velocity[component], axis, ahead(-sense)), fields_->stencil, component,
                 atmosphere_->wind[component], atmosphere_->speed, site_->ground, settings_->grid.plot(),
                 atmosphere_->gusts, time);
  });
}

template <int D>
void OpenSides<D>::let_gusts_in(double time) {
  if (!atmosphere_->gusts.empty()) let_wind_in(time);
}

template <int D>
void OpenSides<D>::let_out(const Velocity<D>& latest, double dt) {
  for_each_axis([&](int axis, int sense) {
    flow_out<D>(amr::dirichlet(fields_->velocity[axis], axis, ahead(sense)), fields_->start[axis], latest[axis],
                fields_->stencil, axis, sense, dt * speeds_[axis], 0);
  });
}

template <int D>
void OpenSides<D>::remove_excess(double excess) {
  for_each_axis([&](int axis, int sense) {
    Field<D>& u = fields_->velocity[axis];
    flow_out<D>(amr::dirichlet(u, axis, ahead(sense)), u, u, fields_->stencil, axis, sense, 0,
                excess / (areas_[0] + areas_[1]));
  });
}

template class OpenSides<2>;
template class OpenSides<3>;

}  // namespace les
