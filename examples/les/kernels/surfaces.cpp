// One step of all facets.
#include <amr/kernel.hpp>

#include "les/kernels/balance.hpp"

namespace les {

/// Of a facet: its sensible, latent and conducted heat, and its drag coefficient. Of a globe: the mean radiant
/// temperature, and the wet-bulb globe temperature.
using Outcome = std::array<double, 4>;

[[amr::kernel]] void balance(OnFacet<Place> places, OnFacet<Light> arriving, OnFacet<Ambient> ambient,
                             amr::InOut<double, 2> skin, amr::InOut<Strata, 2> inside, amr::Out<Outcome, 2> outcome,
                             amr::Table<Material> materials, Air air, Vector spacing, double indoors, double dt) {
  const Place place = places();
  const int kind = place[kind_of];
  const Ambient beside = ambient();
  const Light light = arriving();
  if (kind >= globe_facet) {
    // A black globe absorbs the short waves as well as the long ones.
    const double black = std::sqrt(std::sqrt((light[0] + light[1]) / stefan_boltzmann));
    outcome() = {radiant_temperature(light), kind == globe_facet ? wet_bulb_globe(beside, black) : 0, 0, 0};
    return;
  }

  const Material material = materials[place[material_of]];
  const double wind = std::max(beside[2], least_wind);
  const double z = along(spacing, kind / 2) / 2;
  const Mascart transfer(z, std::min(material.roughness, z / 2), std::min(material.roughness, z / 2) / 10);
  // Air flows along a wall whether that is warmer or colder.
  const auto richardson = [&](double surface) {
    const double ri = air.gravity * z * (beside[0] - surface) / (beside[0] * wind * wind);
    return kind == top_facet ? ri : -std::abs(ri);
  };
  const Conduction conduction(inside(), material, place[is_on_building] != 0 ? indoors : 0, dt);
  // A leaf has a laminar boundary layer, and stores nothing.
  const Balance found = balanced(
      material, light, beside, air.density, skin(),
      [&](double surface) {
        return kind == leaf_facet ? 0.0066 * std::sqrt(wind / material.roughness)
                                  : wind * transfer.heat(richardson(surface));
      },
      [&](double surface) { return kind == leaf_facet ? 0 : conduction.flux(surface); });
  skin() = found[0];
  inside() = conduction.after(found[0]);
  outcome() = {found[1], found[2], found[3], transfer.drag(richardson(found[0]))};
}

}  // namespace les
