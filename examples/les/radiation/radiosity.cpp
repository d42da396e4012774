#include "les/radiation/radiosity.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "kernels/rays.amr.hpp"

namespace les {
namespace {

amr::MeshOptions<3> mesh_of(const Facets& facets, int rays) {
  std::vector<double> faces(rays + 1);
  std::iota(faces.begin(), faces.end(), 0);
  return {.blocks = {1, facets.scene.sky / (facets_in_row * facets_in_row), 1},
          .block_cells = facets_in_row,
          .layers = faces};
}

}  // namespace

Radiosity::Radiosity(Facets cut, int rays) : facets(std::move(cut)), mesh(mesh_of(facets, rays)), rays_(rays) {
  places.from_array(facets.places, 0);
  areas_.from_array(facets.areas, 0);
  cast(places, seen, facets.columns, facets.walls, facets.scene, rays);
  count_escapes({}, seen, escapes, facets.scene.sky, 1.0 / rays);
}

Exchange Radiosity::solve(const Sun& sun, const Sunlight& sunlight, double long_wave, const Materials& materials,
                          bool is_rough) {
  const double zenith = sun.zenith * std::numbers::pi / 180;
  const double azimuth = sun.azimuth * std::numbers::pi / 180;
  const std::array towards{std::sin(zenith) * std::sin(azimuth), std::sin(zenith) * std::cos(azimuth),
                           std::cos(zenith)};
  const double caught =
      shine(places, areas_, lit_, facets.columns, facets.walls, facets.scene, towards, is_rough ? 4 : 16);
  Surroundings around{sunlight.beam, {sunlight.diffuse, long_wave}, {}, {}};
  // An endless city catches the whole beam.
  if (facets.scene.periodic[0] && facets.scene.periodic[1] && caught > 0)
    around.beam *= facets.plan_area() * towards[2] / caught;

  const double tolerance = (is_rough ? 1e-3 : 1e-6) * (sunlight.beam + sunlight.diffuse + long_wave + 1);
  for (int round = 0; round < 10000; ++round) {
    std::vector<Light> table = leaving.to_array(0);
    table.resize(table.size() + 2);
    gather({}, seen, gathered_, table);
    const std::array sums = tally(places, areas_, escapes, gathered_, leaving);
    for (int band = 0; band < 2; ++band) {
      around.weight[band] = sums[band] > 0 ? sums[2 + band] / sums[band] : 1.0 / rays_;
      around.beyond[band] = sums[6] > 0 ? sums[4 + band] / sums[6] : around.sky[band];
    }
    if (reflect(places, skin, lit_, escapes, gathered_, arriving, leaving, materials, around) > tolerance) continue;
    const std::array totals = exchange(places, areas_, lit_, escapes, arriving, leaving, around);
    return {totals[0], totals[1], totals[2], totals[3], totals[4], totals[5]};
  }
  throw std::runtime_error("the reflections do not die away. Lower the albedos, or raise the emissivities");
}

}  // namespace les
