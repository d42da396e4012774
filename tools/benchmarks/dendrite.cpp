#include <omp.h>

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "cases.hpp"
#include "dendrite/default_run_file.hpp"
#include "dendrite/simulation.hpp"
#include "flat_dendrite.hpp"
#include "race.hpp"

namespace bench {
namespace {

using dendrite::Simulation;

dendrite::Settings default_settings(bool adaptive, double seed_position = 0.5) {
  amr::app::RunFile file(dendrite::default_run_file);
  file.set(fmt::format("model.seed_position=[{0:.1f}, {0:.1f}]", seed_position));
  file.set(fmt::format("mesh.cells={}", square_edge));
  file.set(fmt::format("mesh.adaptive={}", adaptive));
  return dendrite::read_settings(file);
}

std::vector<float> finest(const Simulation& simulation, const Simulation::Field& field) {
  return field.to_array(simulation.mesh().options().levels - 1);
}

/// The flat loop, carrying on from a state of the product's.
class FlatRun {
 public:
  FlatRun(const Simulation& from, const dendrite::Settings& settings) : settings_(settings), step_(from.steps_taken()) {
    copy_with_boundaries(finest(from, from.phi()), now_.phi);
    copy_with_boundaries(finest(from, from.u()), now_.u);
  }

  double advance(int steps, int tuning) {
    for (int n = 0; n < steps; ++n) {
      flat_grow(now_, next_, settings_.model, settings_.spacing, static_cast<std::uint32_t>(step_++), tuning);
      std::swap(now_, next_);
    }
    return 1.0 * steps * square_edge * square_edge;
  }

  Contestant tuned() {
    std::vector<Contestant> tunings;
    tunings.reserve(dendrite_tunings);
    for (int tuning = 0; tuning < dendrite_tunings; ++tuning)
      tunings.emplace_back([this, tuning] { return advance(4, tuning); });
    return fastest(tunings);
  }

  [[nodiscard]] bool agrees_with(const Simulation& simulation) const {
    return equal(now_.phi, finest(simulation, simulation.phi())) && equal(now_.u, finest(simulation, simulation.u()));
  }

 private:
  static void copy_with_boundaries(const std::vector<float>& values, const Square& flat) {
    const auto inside = [](int i) -> std::size_t { return std::clamp(i, 0, square_edge - 1); };
    for (int j = -1; j <= square_edge; ++j)
      for (int i = -1; i <= square_edge; ++i) flat(i, j) = values[(inside(j) * square_edge) + inside(i)];
  }

  static bool equal(const Square& flat, const std::vector<float>& values) {
    for (int j = 0; j < square_edge; ++j)
      if (!std::equal(&flat(0, j), &flat(square_edge, j), values.begin() + (std::ptrdiff_t{j} * square_edge)))
        return false;
    return true;
  }

  dendrite::Settings settings_;
  std::int64_t step_;
  Melt now_;
  Melt next_;
};

/// Returns the stored cells that it updated.
double advance(Simulation& simulation, std::int64_t steps) {
  double cells = 0;
  for (std::int64_t n = 0; n < steps; ++n) {
    cells += static_cast<double>(simulation.mesh().leaf_cells());
    simulation.step();
  }
  return cells;
}

}  // namespace

void uniform_dendrite() {
  const std::string title = "dendrite, 2048^2, every block at the finest level";
  const dendrite::Settings settings = default_settings(false);
  Simulation simulation(settings);
  FlatRun flat(simulation, settings);
  advance(simulation, 20);
  flat.advance(20, 0);
  require_agreement(flat.agrees_with(simulation), title);
  for (const int threads : thread_counts()) {
    omp_set_num_threads(threads);
    race(title, 0.95, 21, [&] { return advance(simulation, 4); }, flat.tuned());
  }
}

void growing_dendrite() {
  constexpr double all_cells = 1.0 * square_edge * square_edge;
  const dendrite::Settings settings = default_settings(true, 0);
  Simulation simulation(settings);
  FlatRun flat(simulation, settings);
  const Contestant tuned = flat.tuned();
  // Each round has one regrid.
  const Contestant round = [&] {
    advance(simulation, settings.grid.regrid_interval);
    return settings.grid.regrid_interval * all_cells;
  };
  const auto is_full = [&] {
    const std::vector<float> phi = simulation.phi().to_array(0);
    const auto solid = static_cast<double>(std::ranges::count_if(phi, [](float value) { return value > 0; }));
    return solid > 0.95 * settings.undercooling * static_cast<double>(phi.size());
  };
  constexpr int steps_in_stage = 4400;
  double own_seconds = 0;
  double flat_seconds = 0;
  for (int stage = 0;; ++stage) {
    race(fmt::format("dendrite, step {}, {:.0f}% of the cells", simulation.steps_taken(),
                     100 * static_cast<double>(simulation.mesh().leaf_cells()) / all_cells),
         stage == 0 ? 25 : 0.9, 15, round, [&] { return tuned() + tuned() + tuned(); });
    if (is_full()) break;
    // The flat loop's steps all cost the same, so a few between the product's stand for the rest.
    for (int part = 0; part < 10; ++part) {
      own_seconds += seconds_of([&] { advance(simulation, steps_in_stage / 10); });
      flat_seconds += steps_in_stage / 10.0 * all_cells / median_speed(5, tuned);
    }
  }
  fmt::print("{:<63} {:5.2f} times as fast as flat ({:.0f} s and {:.0f} s)\n", "dendrite, the whole run",
             flat_seconds / own_seconds, own_seconds, flat_seconds);
}

}  // namespace bench
