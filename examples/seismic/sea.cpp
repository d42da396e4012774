#include "seismic/sea.hpp"

#include "setup.amr.hpp"
#include "water.amr.hpp"

namespace seismic {

template <class T>
Sea<T>::Sea(const Settings& settings, const Box& box, const Zones& zones)
    : pressure(zones.water, "pressure"),
      flow(three<T>(zones.water, "flow ", amr::face)),
      psi{{{zones.water, "absorber, for flow"}, {zones.water, "absorber, for pressure"}}},
      stiffness_(zones.water, "stiffness of water"),
      lowered_(zones.water, "lowered order in water"),
      buoyancy_(three<T>(zones.water, "buoyancy of water ", amr::face)),
      rises_(three<std::array<T, 2>>(zones.floor, "sea floor ", amr::face)) {
  const auto [vp, density] = *settings.earth.sea;
  const std::vector<double> dts = settings.dts();
  settings.earth.launch([&](const auto&... model) {
    fill_water_cells(zones.water, stiffness_, lowered_, density * vp * vp, dts, model...);
    for (int axis = 0; axis < 3; ++axis) {
      fill_water_faces(zones.water, buoyancy_[axis], axis, density, dts, model...);
      fill_floor(zones.floor, rises_[axis], axis, model...);
    }
  });
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < 2 && !box.options.periodic[axis])
      for (const amr::Side side : {amr::Side::lower, amr::Side::upper})
        flow[axis].set_boundary(axis, side, amr::dirichlet(0));
    if (settings.noise == 0) continue;
    shake(zones.water, flow[axis], 3 + axis, settings.noise);
    calm_dry_faces(zones.water, flow[axis], buoyancy_[axis],
                   static_cast<T>(dts.back() / density / settings.grid.finest_spacing()));
  }
}

template <class T>
void Sea<T>::advance_pressure(const Zones& reached, const Absorption<T>& absorber, const Fields<T>& velocity) {
  squeeze_water(reached.water, pressure, flow[0], flow[1], flow[2], psi[1], lowered_, stiffness_, absorber.table,
                absorber.profiles);
  heave_water(reached.floor, pressure, velocity[0], velocity[1], velocity[2], stiffness_, rises_[0], rises_[1],
              rises_[2]);
}

template <class T>
void Sea<T>::advance_flow(const Zones& reached, const Absorption<T>& absorber, Fields<T>& velocity,
                          const Fields<std::array<T, 2>>& faces) {
  push_water(reached.water, flow[0], flow[1], flow[2], pressure, psi[0], lowered_, buoyancy_[0], buoyancy_[1],
             buoyancy_[2], absorber.table, absorber.profiles);
  press_floor(reached.floor, velocity[0], velocity[1], velocity[2], pressure, faces[0], faces[1], faces[2], rises_[0],
              rises_[1], rises_[2]);
}

template class Sea<float>;
template class Sea<double>;

}  // namespace seismic
