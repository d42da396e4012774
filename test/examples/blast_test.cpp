#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <amr/app.hpp>

#include "blast/default_run_file.hpp"
#include "blast/settings.hpp"
#include "blast/simulation.hpp"
#include "blast_solutions.hpp"

namespace blast {
namespace {

Settings box_of(int cells, std::initializer_list<std::string_view> assignments = {}) {
  amr::app::RunFile file(default_run_file);
  file.set(fmt::format("mesh.cells={}", cells));
  file.set("model.blast_radius=auto");
  file.set("mesh.tolerance=0.03");
  for (const std::string_view assignment : assignments) file.set(assignment);
  return read_settings(file);
}

/// Returns how many regrids changed the number of cells.
template <int D>
int run_until(Simulation<D>& gas, double end) {
  int changes = 0;
  while (gas.time() < end) {
    const auto cells = gas.mesh().leaf_cells();
    gas.step_towards(end);
    changes += gas.mesh().leaf_cells() != cells;
  }
  return changes;
}

template <int D>
std::vector<State<D>> finest(const Simulation<D>& gas) {
  return gas.state().to_array(gas.mesh().options().levels - 1);
}

template <int D>
double heat_in(const State<D>& q) {
  double heat = q[D + 1];
  for (int k = 1; k <= D; ++k) heat -= q[k] * q[k] / (2 * q[0]);
  return heat;
}

template <int D>
bool has_level_jumps(const Simulation<D>& gas) {
  const auto cells_at = [&](int level) { return std::pow(gas.mesh().cells(level)[0], D); };
  for (int level = 0; level < gas.mesh().options().levels; ++level)
    if (static_cast<double>(gas.mesh().leaf_cells()) == cells_at(level)) return false;
  return true;
}

/// The mean error in the density.
template <int D>
double sod_error(int cells, std::string_view mesh) {
  constexpr double end = 0.2;
  Simulation<D> gas(box_of(cells, {"model.problem=sod", "mesh.tolerance=0.002", mesh}));
  run_until(gas, end);
  std::vector<double> expected(cells);
  for (int i = 0; i < cells; ++i)
    expected[i] = exact::tube_density({1, 1}, {0.125, 0.1}, 1.4, ((i + 0.5) / cells - 0.5) / end);
  const auto q = finest(gas);
  double error = 0;
  for (std::size_t i = 0; i < q.size(); ++i)
    error += std::abs(q[i][0] - expected[i % cells]) / static_cast<double>(q.size());
  fmt::print("{}D, {} cells, {}: error {:.3e} with {} cells at the end\n", D, cells, mesh, error,
             gas.mesh().leaf_cells());
  return error;
}

TEST(Sod, ConvergesToTheExactSolution) {
  // The shock allows first order at best, and a second-order scheme smears the contact at order 2/3.
  for (const char* steps : {"time.subcycle=false", "time.subcycle=true"}) {
    double coarser = sod_error<2>(64, steps);
    for (const int cells : {128, 256}) {
      const double error = sod_error<2>(cells, steps);
      EXPECT_GT(std::log2(coarser / error), 2.0 / 3) << cells;
      coarser = error;
    }
    EXPECT_LT(coarser, 0.003);
  }
}

TEST(Sod, AdaptiveMeshIsNearlyAsGoodAsUniform) {
  EXPECT_LT(sod_error<2>(128, "mesh.adaptive=true"), 1.05 * sod_error<2>(128, "mesh.adaptive=false"));
}

TEST(Sod, CubeAgreesWithSquare) {
  EXPECT_NEAR(sod_error<3>(24, "mesh.levels=2") / sod_error<2>(24, "mesh.levels=2"), 1, 0.02);
}

/// The blast is in a corner, whose walls stand for the other quadrants or octants of one of unit energy. The shock is
/// where the pressure is half way up the exact jump, along an edge and along each kind of diagonal.
template <int D>
void expect_sedov_radius(const Simulation<D>& gas, double gamma, double tolerance) {
  const int cells = gas.mesh().cells(gas.mesh().options().levels - 1)[0];
  const double expected = exact::sedov_radius(D, gamma, 1, gas.time());
  const double shock_speed = 2 * expected / ((D + 2) * gas.time());
  const double half = shock_speed * shock_speed / (gamma + 1);
  const int count = static_cast<int>(std::min(1.0, 2 * expected) * cells);
  for (int axes = 1; axes <= D; ++axes) {
    std::vector<std::array<double, D>> centres(count);
    for (int i = 0; i < count; ++i)
      for (int axis = 0; axis < D; ++axis) centres[i][axis] = ((axis < axes ? i : 0) + 0.5) / cells;
    std::vector<double> ray;
    for (const State<D>& q : gas.state().at(centres)) ray.push_back((gamma - 1) * heat_in<D>(q));
    int i = count - 2;
    while (i > 0 && ray[i] < half) --i;
    const double along = i + 0.5 + (ray[i] - half) / (ray[i] - ray[i + 1]);
    const double radius = std::sqrt(axes * along * along + (D - axes) * 0.25) / cells;
    fmt::print("{}D, across {} axes: radius {:.4g} for {:.4g}, {:+.2f}%\n", D, axes, radius, expected,
               100 * (radius / expected - 1));
    EXPECT_NEAR(radius / expected, 1, tolerance) << axes;
  }
}

template <int D>
void expect_sedov_radius(Settings settings, double end) {
  settings.start.centre = {};
  settings.energy = 1.0 / (1 << D);
  Simulation<D> gas(settings);
  EXPECT_TRUE(has_level_jumps(gas));
  run_until(gas, end);
  expect_sedov_radius(gas, settings.gamma, 0.02);
}

TEST(Sedov, RadiusInASquare) { expect_sedov_radius<2>(box_of(96, {"model.blast_radius=0.06"}), 0.5); }
TEST(Sedov, RadiusWithSubcycling) {
  expect_sedov_radius<2>(box_of(96, {"model.blast_radius=0.06", "time.subcycle=true"}), 0.5);
}
TEST(Sedov, RadiusInACube) { expect_sedov_radius<3>(box_of(32, {"mesh.levels=2", "model.blast_radius=0.2"}), 0.7); }

double peak_mebibytes_of_programs() {
  rusage usage{};
  EXPECT_EQ(getrusage(RUSAGE_CHILDREN, &usage), 0);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

/// Runs the program itself on deep.toml, so that its pictures and files count towards the memory.
template <int D>
void expect_deep_blast(std::initializer_list<std::string_view> assignments, double most_mebibytes) {
  const std::filesystem::path folder = fmt::format("deep_blast_{}d", D);
  amr::app::RunFile file(default_run_file);
  file.load(DEEP_RUN_FILE);
  std::string command = "'" BLAST_PROGRAM "' '" DEEP_RUN_FILE "' --overwrite --output " + folder.string();
  for (const std::string_view assignment : assignments) {
    file.set(assignment);
    command += fmt::format(" --set '{}'", assignment);
  }
  ASSERT_EQ(std::system(command.c_str()), 0);
  const double mebibytes = peak_mebibytes_of_programs();
  fmt::print("{}D: peak memory {:.0f} MiB\n", D, mebibytes);
  EXPECT_LT(mebibytes, most_mebibytes);

  const Settings settings = read_settings(file);
  Simulation<D> gas(settings);
  amr::load_checkpoint(folder / "checkpoint.h5", gas.mesh(), gas.kept());
  std::filesystem::remove_all(folder);
  std::array<double, D> place{};
  place[0] = exact::sedov_radius(D, settings.gamma, 1, gas.time());
  EXPECT_EQ(gas.mesh().level_at(place), settings.grid.levels - 1);
  place.fill(0.9);
  EXPECT_EQ(gas.mesh().level_at(place), 0);
  expect_sedov_radius(gas, settings.gamma, 0.01);
}

// The finest level would have 2⁴⁸ cells.
TEST(Sedov, SquareOnTwentyLevels) {
  expect_deep_blast<2>({"mesh.dimensions=2", "mesh.levels=20", "mesh.cells=16777216", "model.blast_position=[0, 0]",
                        "model.blast_energy=0.25", "model.blast_radius=5e-7", "time.end=1.25e-11", "output.pixels=128"},
                       256);
}

// Its pictures are prolonged through seven levels, beside walls and between blocks.
TEST(BlastPictures, OfADeepCubeTakeLittleMemory) {
  const std::string flags = " --set mesh.cells=1024 --set time.end=1e-12 --output deep_pictures --overwrite";
  ASSERT_EQ(std::system(("'" BLAST_PROGRAM "' '" DEEP_RUN_FILE "'" + flags).c_str()), 0);
  std::filesystem::remove_all("deep_pictures");
  EXPECT_LT(peak_mebibytes_of_programs(), 256);
}

// It takes minutes, so it runs only with --gtest_also_run_disabled_tests.
TEST(Sedov, DISABLED_CubeOnEightLevels) { expect_deep_blast<3>({}, 2048); }

/// A dense ball in a thin stream, both at a Mach number near 10⁵, that differ a little in velocity.
Settings cold_stream(Settings settings) {
  settings.start = {.inside = {.density = 10, .velocity = {100, 60, -40}, .pressure = 1e-6},
                    .outside = {.density = 1, .velocity = {90, 70, -30}, .pressure = 1e-6},
                    .centre = {0.3, 0.3, 0.3},
                    .radius = 0.1};
  settings.energy = 0;
  settings.periodic = true;
  return settings;
}

template <int D>
void expect_conservation(const Settings& settings, double end) {
  Simulation<D> gas(settings);
  const State<D> first = gas.totals();
  EXPECT_TRUE(has_level_jumps(gas));
  EXPECT_GE(run_until(gas, end), 2);
  const State<D> last = gas.totals();
  double drift = 0;
  for (int k = 0; k < D + 2; ++k) {
    if (!settings.periodic && k >= 1 && k <= D) continue;  // walls push
    EXPECT_NEAR(last[k] / first[k], 1, 1e-12) << "component " << k;
    drift = std::max(drift, std::abs(last[k] / first[k] - 1));
  }
  fmt::print("{}D: drift {:.1e} in {} steps\n", D, drift, gas.steps_taken());
}

TEST(BlastConservation, MassAndEnergyBetweenWalls) {
  expect_conservation<2>(box_of(96), 0.1);
  expect_conservation<2>(box_of(96, {"time.subcycle=true"}), 0.1);
  expect_conservation<3>(box_of(32, {"mesh.levels=2", "model.blast_position=[0, 0.1]"}), 0.05);
}

TEST(BlastConservation, MomentumTooInAPeriodicBox) {
  expect_conservation<2>(cold_stream(box_of(128)), 0.004);
  expect_conservation<3>(cold_stream(box_of(40, {"mesh.levels=2"})), 0.002);
}

/// The mesh stays as it was built around the ball, which then leaves the fine blocks and meets their periodic image.
template <int D>
void expect_positive_pressure(Settings settings, double end) {
  settings.grid.regrid_interval = 1'000'000;
  Simulation<D> gas(cold_stream(settings));
  EXPECT_TRUE(has_level_jumps(gas));
  EXPECT_NO_THROW(run_until(gas, end));
  EXPECT_GT(gas.least_pressure(), 0);
  // The array prolongs every coarse cell.
  EXPECT_TRUE(std::ranges::all_of(finest(gas), [](const State<D>& q) { return q[0] > 0 && heat_in<D>(q) > 0; }));
}

TEST(ColdStream, CrossesJumpsInASquare) { expect_positive_pressure<2>(box_of(128), 0.008); }
TEST(ColdStream, CrossesJumpsWithSubcycling) {
  expect_positive_pressure<2>(box_of(128, {"time.subcycle=true"}), 0.008);
}
TEST(ColdStream, CrossesJumpsInACube) { expect_positive_pressure<3>(box_of(40, {"mesh.levels=2"}), 0.003); }

TEST(ColdStream, NegativePressureStopsTheRun) {
  Settings settings = cold_stream(box_of(32));
  settings.start.inside.pressure = -1e-6;
  EXPECT_THROW(Simulation<2>{settings}, std::runtime_error);
}

template <int D>
void expect_mirror_symmetry(Settings settings, double end) {
  settings.start.centre.fill(0.5);
  Simulation<D> gas(settings);
  EXPECT_TRUE(has_level_jumps(gas));
  EXPECT_GE(run_until(gas, end), 1);
  const auto q = finest(gas);
  const int cells = settings.grid.cells;
  for (int axis = 0, stride = 1; axis < D; ++axis, stride *= cells)
    for (int i = 0; i < std::ssize(q); ++i) {
      State<D> image = q[i + (cells - 1 - 2 * (i / stride % cells)) * stride];
      image[1 + axis] = -image[1 + axis];
      ASSERT_EQ(q[i], image) << "axis " << axis << ", cell " << i;
    }
}

TEST(BlastSymmetry, SquareMirrorsToTheBit) { expect_mirror_symmetry<2>(box_of(96), 0.3); }
TEST(BlastSymmetry, SubcycledSquareMirrorsToTheBit) {
  expect_mirror_symmetry<2>(box_of(96, {"time.subcycle=true"}), 0.1);
}
TEST(BlastSymmetry, CubeMirrorsToTheBit) { expect_mirror_symmetry<3>(box_of(48, {"mesh.levels=2"}), 0.005); }

}  // namespace
}  // namespace blast
