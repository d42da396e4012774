#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <amr/app.hpp>

#include "dendrite/default_run_file.hpp"
#include "dendrite/simulation.hpp"

namespace dendrite {
namespace {

Settings small_box(std::initializer_list<std::string_view> assignments) {
  amr::app::RunFile file(default_run_file);
  for (const char* assignment : {"mesh.cells=128", "mesh.block_cells=4", "mesh.levels=3", "time.end=30"})
    file.set(assignment);
  for (const std::string_view assignment : assignments) file.set(assignment);
  return read_settings(file);
}

void grow_until(Simulation& crystal, std::int64_t last_step) {
  while (crystal.steps_taken() < last_step) crystal.step();
}

std::vector<float> finest(const Simulation& crystal, const Simulation::Field& field) {
  return field.to_array(crystal.mesh().options().levels - 1);
}

/// Reads a square array around (i, j), mirrored in its boundaries.
struct Mirrored {
  const std::vector<float>* values;
  int cells;
  int i;
  int j;

  float operator()(int dx, int dy) const {
    return (*values)[(std::clamp(j + dy, 0, cells - 1) * cells) + std::clamp(i + dx, 0, cells - 1)];
  }
};

TEST(Dendrite, UniformMeshMatchesAPlainLoopToTheBit) {
  const Settings settings = small_box({"mesh.adaptive=false", "mesh.cells=64", "model.seed_position=[0.1, 0.3]"});
  const int cells = settings.grid.cells;
  Simulation crystal(settings);
  std::vector<float> phi = finest(crystal, crystal.phi());
  std::vector<float> u = finest(crystal, crystal.u());
  const auto inverse_h2 = static_cast<float>(1 / (settings.spacing * settings.spacing));

  for (std::uint32_t step = 0; step < 20; ++step) {
    std::vector<float> next_phi;
    std::vector<float> next_u;
    for (int j = 0; j < cells; ++j)
      for (int i = 0; i < cells; ++i) {
        const State next = advance(Mirrored{&phi, cells, i, j}, Mirrored{&u, cells, i, j}, settings.model, inverse_h2,
                                   random_at(i, j, step));
        next_phi.push_back(next.phi);
        next_u.push_back(next.u);
      }
    phi = std::move(next_phi);
    u = std::move(next_u);
    crystal.step();
  }
  EXPECT_EQ(finest(crystal, crystal.phi()), phi);
  EXPECT_EQ(finest(crystal, crystal.u()), u);
}

// The other tests and the benchmarks take their steps through Simulation, which must therefore do what the program
// does.
TEST(Dendrite, ProgramLeavesTheBitsOfTheSimulation) {
  const std::string flags =
      " --set mesh.cells=128 --set mesh.block_cells=4 --set mesh.levels=3 --set time.end=30"
      " --set model.seed_position=[0.3,0.6] --set output.pixels=16 --output dendrite_bits --overwrite";
  ASSERT_EQ(std::system(("'" DENDRITE_PROGRAM "'" + flags).c_str()), 0);
  const Settings settings = small_box({"model.seed_position=[0.3,0.6]"});
  Simulation crystal(settings);
  grow_until(crystal, settings.schedule.steps);

  amr::Mesh<2> mesh(crystal.mesh().options());
  Simulation::Field phi(mesh, "phi");
  Simulation::Field u(mesh, "u");
  amr::load_checkpoint("dendrite_bits/checkpoint.h5", mesh, {phi, u});
  std::filesystem::remove_all("dendrite_bits");
  EXPECT_EQ(finest(crystal, phi), finest(crystal, crystal.phi()));
  EXPECT_EQ(finest(crystal, u), finest(crystal, crystal.u()));
}

TEST(Dendrite, UniformMeshConservesHeat) {
  const Settings settings = small_box({"mesh.adaptive=false"});
  Simulation crystal(settings);
  const auto latent_heat = [&] {
    const std::vector<float> phi = finest(crystal, crystal.phi());
    return std::accumulate(phi.begin(), phi.end(), 0.0) / 2 * settings.spacing * settings.spacing;
  };
  const double heat = crystal.heat();
  const double latent = latent_heat();
  grow_until(crystal, settings.schedule.steps);
  EXPECT_NEAR(crystal.heat(), heat, 1e-3 * (latent_heat() - latent));
}

/// The greatest change in φ when x and y are exchanged, or x is reversed.
float asymmetry(const Settings& settings) {
  Simulation crystal(settings);
  grow_until(crystal, settings.schedule.steps);
  const std::vector<float> phi = finest(crystal, crystal.phi());
  const std::size_t n = settings.grid.cells;
  float greatest = 0;
  for (std::size_t j = 0; j < n; ++j)
    for (std::size_t i = 0; i < n; ++i)
      for (const std::size_t image : {(i * n) + j, (j * n) + (n - 1 - i)})
        greatest = std::max(greatest, std::abs(phi[(j * n) + i] - phi[image]));
  return greatest;
}

TEST(Dendrite, OnlyNoiseBreaksTheFourfoldSymmetry) {
  EXPECT_LT(asymmetry(small_box({"model.noise=0"})), 1e-4);
  EXPECT_GT(asymmetry(small_box({"model.noise=0.025"})), 1e-2);
}

TEST(Dendrite, InterfaceStaysInTheFinestBlocks) {
  const Settings settings = small_box({"mesh.cells=256", "time.end=60"});
  const int cells = settings.grid.cells;
  const int edge = cells / settings.grid.blocks();
  Simulation crystal(settings);
  const std::int64_t cells_at_start = crystal.mesh().leaf_cells();
  grow_until(crystal, settings.schedule.steps);

  EXPECT_GT(crystal.mesh().leaf_cells(), cells_at_start);
  EXPECT_LT(crystal.mesh().leaf_cells(), cells * cells / 2);
  const std::vector<float> phi = finest(crystal, crystal.phi());
  for (int point = 0; point < cells * cells; ++point) {
    if (std::abs(phi[point]) > 0.99F) continue;
    ASSERT_EQ(crystal.mesh().level({point % cells / edge, point / cells / edge}), settings.grid.levels - 1);
  }
}

TEST(Dendrite, AutomaticStepIsStableAtTheEndsOfTheRanges) {
  for (const char* anisotropy : {"model.anisotropy=0", "model.anisotropy=0.066"})
    for (const char* diffusivity : {"model.diffusivity=0.5", "model.diffusivity=10"})
      for (const char* spacing : {"mesh.spacing=0.2", "mesh.spacing=1"}) {
        Simulation crystal(
            small_box({"mesh.cells=32", "model.seed_radius=3", "model.noise=0", anisotropy, diffusivity, spacing}));
        grow_until(crystal, 200);
        const std::vector<float> phi = finest(crystal, crystal.phi());
        EXPECT_TRUE(std::ranges::all_of(phi, [](float value) { return std::abs(value) < 1.05F; }))
            << anisotropy << ' ' << diffusivity << ' ' << spacing;
      }
}

/// V d0 / D, as means over the last two fifths of a run.
struct Speeds {
  double earlier;
  double last;
};

Speeds measure_speeds(std::string_view assignment) {
  amr::app::RunFile file(default_run_file);
  file.load(TIP_SPEED_RUN_FILE);
  file.set(assignment);
  const Settings settings = read_settings(file);
  EXPECT_EQ(settings.undercooling, 0.55);
  EXPECT_EQ(settings.model.anisotropy, 0.05F);
  EXPECT_EQ(settings.model.diffusivity, 2);
  EXPECT_EQ(settings.spacing, 0.4);

  Simulation crystal(settings);
  const std::int64_t fifth = settings.schedule.steps / 5;
  const auto speed_over_next_fifth = [&] {
    const double from = crystal.tip();
    grow_until(crystal, crystal.steps_taken() + fifth);
    return scaled_speed((crystal.tip() - from) / settings.schedule.time_after(fifth), settings.model);
  };
  grow_until(crystal, 3 * fifth);
  return {.earlier = speed_over_next_fifth(), .last = speed_over_next_fifth()};
}

// The published speed is the sharp-interface solution of Karma and Rappel's test case.
TEST(TipSpeed, IsSteadyAndMatchesThePublishedOneOnBothMeshes) {
  constexpr double published = 0.0170;
  const Speeds uniform = measure_speeds("mesh.adaptive=false");
  const Speeds adaptive = measure_speeds("mesh.adaptive=true");
  EXPECT_NEAR(uniform.earlier, uniform.last, 0.01 * uniform.last);
  EXPECT_NEAR(uniform.last, published, 0.05 * published);
  EXPECT_NEAR(adaptive.last, published, 0.05 * published);
  EXPECT_NEAR(adaptive.last, uniform.last, 0.01 * uniform.last);
  EXPECT_NE(adaptive.last, uniform.last) << "the adaptive run had no coarse block";
}

}  // namespace
}  // namespace dendrite
