// What each facet sees, and the light that passes between them.
#include <algorithm>
#include <cmath>
#include <numbers>

#include <amr/app/noise.hpp>
#include <amr/kernel.hpp>

#include "les/kernels/air.hpp"
#include "les/kernels/facet.hpp"

namespace les {

struct Hit {
  int facet;
  double depth;  ///< the optical one of the leaves on the way
};

/// Steps from cell to cell, after Amanatides and Woo, until a solid or the optical depth `most` stops the ray. It
/// starts at the shares `within` of the facet's cell.
inline Hit follow(const Place& start, const Vector& within, const Vector& direction, double most,
                  amr::Table<Column> columns, amr::Table<int> walls, const Scene& scene) {
  constexpr int longest = 1 << 14;  // an almost level ray could circle a periodic domain for ever
  std::array cell{start[0], start[1], start[2]};
  Vector stride{};
  Vector next{};
  for (int a = 0; a < 3; ++a) {
    stride[a] = scene.spacing[a] / std::max(std::abs(direction[a]), 1e-12);
    next[a] = stride[a] * (direction[a] > 0 ? 1 - within[a] : within[a]);
  }
  int number = cell[1] * scene.cells[0] + cell[0];
  const int outside = scene.sky + (direction[2] < 0 ? 1 : 0);
  double gone = 0;
  double depth = 0;
  for (int count = 0; count < longest && (cell[2] < scene.highest || direction[2] < 0); ++count) {
    const Column here = columns[number];
    const int axis = next[2] < std::min(next[0], next[1]) ? 2 : (next[1] < next[0] ? 1 : 0);
    const double reach = std::min(std::min(next[0], next[1]), next[2]);
    if (here.has_leaves(cell[2])) depth += 0.5 * here.foliage * (reach - gone);
    if (depth > most) return {here.first_leaves + cell[2] - here.crown_bottom, depth};
    gone = reach;
    int ahead = 0;
    for (int a = 0; a < 3; ++a) {
      ahead += a == axis && direction[a] > 0 ? 1 : 0;
      next[a] += a == axis ? stride[a] : 0;
      cell[a] += a == axis ? 2 * ahead - 1 : 0;
    }
    if (cell[2] < here.height) return {number, depth};
    for (int a = 0; a < 2; ++a) {
      if (cell[a] >= 0 && cell[a] < scene.cells[a]) continue;
      if (!scene.periodic[a]) return {outside, depth};
      cell[a] = cell[a] < 0 ? scene.cells[a] - 1 : 0;
    }
    const int left = number;
    number = cell[1] * scene.cells[0] + cell[0];
    if (cell[2] < columns[number].height) return {walls[4 * left + 2 * axis + ahead] + cell[2] - here.height, depth};
  }
  return {outside, depth};
}

/// Coordinate `axis` of point `ray` in a lattice that fills a cube of six dimensions evenly. Each facet shifts it.
inline double spread(int ray, int rays, int axis, const Place& place) {
  constexpr std::array steps{
      0.0, std::numbers::phi, std::numbers::sqrt2, std::numbers::sqrt3, 2.6457513110645906, 3.3166247903554};
  const double shift = (1 + amr::app::noise_at({place[0], place[1], place[2], 8 * axis + place[kind_of]})) / 2;
  const double value = axis == 0 ? (ray + shift) / rays : ray * steps[axis] + shift;
  return value - std::floor(value);
}

inline int normal_axis(const Place& place) { return std::min(place[kind_of] / 2, 2); }
inline double normal_sense(const Place& place) { return place[kind_of] % 2 == 0 ? 1 : -1; }

inline Vector origin_of(int ray, int rays, const Place& place, const Scene& scene) {
  if (place[kind_of] == globe_facet) return {0.5, 0.5, scene.globe_height};
  const int axis = place[kind_of] <= top_facet ? normal_axis(place) : -1;
  const auto share = [&](int a) { return a == axis ? (1 - normal_sense(place)) / 2 : spread(ray, rays, 3 + a, place); };
  return {share(0), share(1), share(2)};
}

/// The rays of a face are spread by Lambert's law, and those of leaves and globes evenly. So all weigh the same.
[[amr::kernel]] void cast(OnFacet<Place> places, amr::Out<std::int32_t, 3> seen, amr::Point<3> p,
                          amr::Table<Column> columns, amr::Table<int> walls, Scene scene, int rays) {
  const Place place = places();
  const int ray = p.index(2);
  const bool is_flat = place[kind_of] <= top_facet;
  const double first = spread(ray, rays, 0, place);
  const double normal = is_flat ? normal_sense(place) * std::sqrt(1 - first) : 1 - 2 * first;
  const double across = std::sqrt(std::max(1 - normal * normal, 0.0));
  const double angle = 2 * std::numbers::pi * spread(ray, rays, 1, place);
  const double c = across * std::cos(angle);
  const double s = across * std::sin(angle);
  const int axis = normal_axis(place);
  const Vector direction{axis == 0 ? normal : c, axis == 1 ? normal : (axis == 0 ? c : s), axis == 2 ? normal : s};
  const double most = -std::log(1 - spread(ray, rays, 2, place));
  seen() = place[kind_of] == no_facet
               ? scene.sky
               : follow(place, origin_of(ray, rays, place, scene), direction, most, columns, walls, scene).facet;
}

/// The shares of the rays that end in the sky and beyond the domain.
[[amr::upward]] void count_escapes(Light& shares, amr::In<std::int32_t, 3> seen, amr::Out<Light, 2> escapes, int sky,
                                   double weight) {
  shares[0] += seen() == sky ? weight : 0;
  shares[1] += seen() > sky ? weight : 0;
  escapes() = shares;
}

/// Finds what a beam of unit strength from the direction `sun` brings to a unit of area, and returns it for the facet.
[[amr::sum]] double shine(OnFacet<Place> places, OnFacet<double> area, amr::Out<double, 2> lit,
                          amr::Table<Column> columns, amr::Table<int> walls, Scene scene, Vector sun, int most_rays) {
  const Place place = places();
  const int rays = place[kind_of] == globe_facet ? 1 : most_rays;
  const double facing = place[kind_of] <= top_facet ? normal_sense(place) * along(sun, normal_axis(place)) : 0.25;
  double passed = 0;
  for (int ray = 0; ray < rays && facing > 0 && sun[2] > 0 && place[kind_of] != no_facet; ++ray) {
    const Hit hit = follow(place, origin_of(ray, rays, place, scene), sun, 30, columns, walls, scene);
    if (hit.facet == scene.sky) passed += std::exp(-hit.depth);
  }
  lit() = facing * passed / rays;
  return area() * facing * passed / rays;
}

[[amr::upward]] void gather(Light& sum, amr::In<std::int32_t, 3> seen, amr::Out<Light, 2> gathered,
                            amr::Table<Light> leaving) {
  const Light light = leaving[seen()];
  sum = {sum[0] + light[0], sum[1] + light[1]};
  gathered() = sum;
}

/// In each band: what the rays gather, what the facets send to each other, and what leaves the ground. The last number
/// is the area of that.
[[amr::sum]] std::array<double, 7> tally(OnFacet<Place> places, OnFacet<double> area, OnFacet<Light> escapes,
                                         OnFacet<Light> gathered, OnFacet<Light> leaving) {
  const double ground = places()[kind_of] == top_facet && places()[is_on_building] == 0 ? area() : 0;
  const double enclosed = area() * (1 - escapes()[0] - escapes()[1]);
  return {area() * gathered()[0],
          area() * gathered()[1],
          enclosed * leaving()[0],
          enclosed * leaving()[1],
          ground * leaving()[0],
          ground * leaving()[1],
          ground};
}

struct Surroundings {
  double beam;
  Light sky;
  Light beyond;
  Light weight;  ///< of a ray
};

/// One round of reflections. Returns the greatest change.
[[amr::max]] double reflect(OnFacet<Place> places, OnFacet<double> skin, OnFacet<double> lit, OnFacet<Light> escapes,
                            OnFacet<Light> gathered, amr::Out<Light, 2> arriving, amr::InOut<Light, 2> leaving,
                            amr::Table<Material> materials, Surroundings around) {
  const Material& material = materials[places()[material_of]];
  Light in{around.beam * lit(), 0};
  for (int band = 0; band < 2; ++band)
    in[band] +=
        around.weight[band] * gathered()[band] + escapes()[0] * around.sky[band] + escapes()[1] * around.beyond[band];
  const Light out{material.albedo * in[0], material.emissivity * glow(skin()) + (1 - material.emissivity) * in[1]};
  const double change = std::max(std::abs(out[0] - leaving()[0]), std::abs(out[1] - leaving()[1]));
  arriving() = in;
  leaving() = out;
  return change;
}

/// The short waves that come in and go out, and the same for the long waves. The last two are the short ones that all
/// but roofs absorb, and send out.
[[amr::sum]] std::array<double, 6> exchange(OnFacet<Place> places, OnFacet<double> area, OnFacet<double> lit,
                                            OnFacet<Light> escapes, OnFacet<Light> arriving, OnFacet<Light> leaving,
                                            Surroundings around) {
  const auto from_outside = [&](int band) {
    return escapes()[0] * around.sky[band] + escapes()[1] * around.beyond[band];
  };
  const double open = area() * (escapes()[0] + escapes()[1]);
  const bool is_roof = places()[kind_of] == top_facet && places()[is_on_building] != 0;
  return {area() * (around.beam * lit() + from_outside(0)),
          open * leaving()[0],
          area() * from_outside(1),
          open * leaving()[1],
          is_roof ? 0 : area() * (arriving()[0] - leaving()[0]),
          is_roof ? 0 : open * leaving()[0]};
}

}  // namespace les
