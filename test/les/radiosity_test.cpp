// View factors, shadows and reflections, against closed forms.
#include <gtest/gtest.h>

#include <cmath>

#include "air.hpp"

namespace les {
namespace {

using Heights = std::function<float(int x, int y)>;

/// On 32 by 32 cells of a metre.
Radiosity radiosity_of(const Heights& roofs, const Heights& trees, Keys keys = {}) {
  keys.insert(keys.begin(), {"mesh.size=[32,32,32]", "mesh.cells=[32,32,32]", "sides.x=periodic", "top.damping_depth=0",
                             "trees.map=given"});
  Site site;
  for (int y = 0; y < 32; ++y)
    for (int x = 0; x < 32; ++x) {
      site.roofs.push_back(roofs(x, y));
      site.trees.push_back(trees(x, y));
    }
  return {Facets(site, read_settings(run_file(keys))), 256};
}

float bare(int /*x*/, int /*y*/) { return 0; }
float canyon(int x, int /*y*/) { return x < 16 ? 0 : 16; }
float blocks(int x, int y) {
  const int height = 3 + (x / 5) + (y / 7 * 2);
  return (x / 5 + y / 7) % 3 == 0 ? static_cast<float>(height) : 0;
}
float groves(int x, int y) { return blocks(x, y) == 0 && (x / 3 + y / 4) % 4 == 0 ? 8 : 0; }

Materials all_of(double albedo, double emissivity) {
  Materials materials;
  materials.fill({.albedo = albedo, .emissivity = emissivity});
  return materials;
}

using Choice = std::function<bool(const Place&)>;

bool is_floor(const Place& place) { return place[kind_of] == top_facet && place[2] == 0; }

/// Between facets of equal area. Without `to` it is that of the sky.
double view_factor(const Radiosity& light, const Choice& from, const Choice& to = {}) {
  const std::vector<Place>& places = light.facets.places;
  double hits = 0;
  double rays = 0;
  for (std::size_t at = 0; const std::size_t seen : light.seen.to_array(0)) {
    if (!from(places[at++ % places.size()])) continue;
    ++rays;
    hits += (to ? seen < places.size() && to(places[seen]) : seen == places.size()) ? 1 : 0;
  }
  return hits / rays;
}

double mean_short_wave(const Radiosity& light, const Choice& chosen) {
  double sum = 0;
  for (std::size_t at = 0; const Light& arriving : light.arriving.to_array(0))
    sum += chosen(light.facets.places[at++]) ? arriving[0] : 0;
  return sum / static_cast<double>(std::ranges::count_if(light.facets.places, chosen));
}

TEST(Radiosity, FindsTheViewFactorsOfSquares) {
  const Radiosity cubes = radiosity_of([](int x, int y) { return y < 10 && x < 30 && x / 10 != 1 ? 10.0F : 0.0F; },
                                       bare, {"sides.x=free-slip", "sides.y=free-slip"});
  const auto wall = [](int x, int kind) {
    return [=](const Place& place) { return place[0] == x && place[kind_of] == kind; };
  };
  EXPECT_NEAR(view_factor(cubes, wall(10, 0), wall(19, 1)) / 0.19982, 1, 0.01);
  const auto between = [](const Place& place) { return is_floor(place) && place[0] / 10 == 1 && place[1] < 10; };
  EXPECT_NEAR(view_factor(cubes, wall(10, 0), between) / 0.20004, 1, 0.01);
  EXPECT_NEAR(view_factor(cubes, between, wall(19, 1)) / 0.20004, 1, 0.01);
}

TEST(Radiosity, FindsTheSkyAndTheAlbedoOfACanyonAlongEitherAxis) {
  for (const bool is_turned : {false, true}) {
    Radiosity street = radiosity_of([&](int x, int y) { return is_turned ? canyon(y, x) : canyon(x, y); }, bare);
    EXPECT_NEAR(view_factor(street, is_floor) / 0.41421, 1, 0.002);
    EXPECT_NEAR(view_factor(street, [](const Place& place) { return place[kind_of] < top_facet; }) / 0.29289, 1, 0.002);
    const auto albedo = [&](double zenith, Sunlight light) {
      const Exchange sums = street.solve({zenith, is_turned ? 180.0 : 270.0}, light, 0, all_of(0.4, 1));
      return 1 - (sums.absorbed_in_streets / (16 * 32 * 1000));
    };
    EXPECT_NEAR(albedo(0, {1000, 0}) / 0.2025, 1, 0.005);
    EXPECT_NEAR(albedo(45, {1000 * std::sqrt(2), 0}) / 0.1687, 1, 0.005);
    EXPECT_NEAR(albedo(0, {0, 1000}) / 0.1902, 1, 0.005);
  }
}

TEST(Radiosity, CastsATowersShadowAwayFromTheSun) {
  Radiosity tower = radiosity_of([](int x, int y) { return x / 4 == 4 && y / 4 == 4 ? 6.0F : 0.0F; }, bare,
                                 {"sides.x=free-slip", "sides.y=free-slip"});
  for (const int azimuth : {90, 180}) {
    tower.solve({45, 1.0 * azimuth}, {std::sqrt(2), 0}, 0, all_of(0, 1));
    const auto is_shaded = [&](const Place& place) {
      const int along = azimuth == 90 ? 15 - place[0] : place[1] - 20;
      return is_floor(place) && along >= 0 && along < 6 && place[azimuth == 90 ? 1 : 0] / 4 == 4;
    };
    EXPECT_NEAR(mean_short_wave(tower, is_shaded), 0, 1e-9);
    EXPECT_NEAR(mean_short_wave(tower, [&](const Place& place) { return is_floor(place) && !is_shaded(place); }), 1,
                1e-9);
  }
}

TEST(Radiosity, DimsTheLightUnderACanopyByBeersLaw) {
  Radiosity wood = radiosity_of(bare, [](int, int) { return 10.0F; });
  const auto passed = [&](double zenith, Sunlight light) {
    const Exchange sums = wood.solve({zenith, 30}, light, 0, all_of(0, 1));
    EXPECT_NEAR(sums.absorbed_in_streets / (32 * 32), 1, 0.003);
    return mean_short_wave(wood, is_floor);
  };
  EXPECT_NEAR(passed(0, {1, 0}) / 0.13534, 1, 0.002);
  EXPECT_NEAR(passed(60, {2, 0}) / 0.018316, 1, 0.002);
  EXPECT_NEAR(passed(0, {0, 1}) / 0.06027, 1, 0.01);
}

TEST(Radiosity, ConservesEnergyAndKeepsAnEquilibrium) {
  for (const char* sides : {"sides.x=periodic", "sides.x=free-slip"}) {
    Radiosity city = radiosity_of(blocks, groves, {sides});
    city.skin.from_array(std::vector<double>(city.facets.places.size(), 300), 0);
    const Exchange sums = city.solve({50, 130}, {800, 150}, glow(300), all_of(0.6, 0.7));
    double absorbed = 0;
    for (std::size_t at = 0; const Light& arriving : city.arriving.to_array(0)) {
      absorbed += 0.4 * arriving[0] * city.facets.areas[at++];
      ASSERT_NEAR(arriving[1], glow(300), 0.01);
    }
    EXPECT_NEAR((absorbed + sums.short_out) / sums.short_in, 1, 1e-5);
    EXPECT_NEAR(sums.long_out / sums.long_in, 1, 1e-5);
  }
}

}  // namespace
}  // namespace les
