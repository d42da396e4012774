// The dendrite example against a flat kernel that updates every cell of the finest grid.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "dendrite/default_run_file.hpp"
#include "dendrite/simulation.hpp"
#include "gpu/races.hpp"

namespace bench::gpu {
namespace {

using dendrite::Simulation;

dendrite::Settings dendrite_settings(const Effort& effort, bool adaptive) {
  amr::app::RunFile file(dendrite::default_run_file);
  file.set(fmt::format("mesh.cells={}", 1 << effort.square_log2));
  file.set(fmt::format("mesh.adaptive={}", adaptive));
  if (adaptive) file.set("model.seed_position=[0.0, 0.0]");
  return dendrite::read_settings(file);
}

std::vector<float> finest(const Simulation& simulation, const Simulation::Field& field) {
  return field.to_array(simulation.mesh().options().levels - 1);
}

double solid_share(const std::vector<float>& phi) {
  return (1 + (std::accumulate(phi.begin(), phi.end(), 0.0) / static_cast<double>(phi.size()))) / 2;
}

struct Tiling {
  int rows_log2;
  int width_log2;

  [[nodiscard]] std::string text() const {
    return fmt::format("1x{} cells a thread, {}x{} threads", 1 << rows_log2, 1 << width_log2, threads >> width_log2);
  }
};

std::vector<Tiling> tilings(const Effort& effort) {
  std::vector<Tiling> all;
  for (int rows_log2 = 0; rows_log2 < std::ssize(growth_kernels()); ++rows_log2)
    for (int width_log2 = 5; width_log2 <= (effort.is_brief ? 5 : threads_log2); ++width_log2)
      all.push_back({rows_log2, width_log2});
  return all;
}

/// The flat kernel, carrying on from a state of the product's.
class FlatSquare {
 public:
  FlatSquare(const Simulation& from, const dendrite::Settings& settings, int edge_log2)
      : settings_(settings), edge_log2_(edge_log2), step_(static_cast<std::uint32_t>(from.steps_taken())) {
    const std::array start{finest(from, from.phi()), finest(from, from.u())};
    for (std::size_t number = 0; number < arrays_.size(); ++number) arrays_[number] = on_device(start[number % 2]);
  }

  void step(const Tiling& tiling) {
    const auto array = [&](int number) { return reinterpret_cast<float*>(arrays_[number].get()); };
    launch_flat(growth_kernels()[tiling.rows_log2], cells() >> tiling.rows_log2,
                Growth{.phi = array(0),
                       .u = array(1),
                       .next_phi = array(2),
                       .next_u = array(3),
                       .edge_log2 = edge_log2_,
                       .width_log2 = tiling.width_log2,
                       .model = settings_.model,
                       .inverse_h2 = static_cast<float>(1 / (settings_.spacing * settings_.spacing)),
                       .step = step_++});
    std::swap(arrays_[0], arrays_[2]);
    std::swap(arrays_[1], arrays_[3]);
  }

  /// Trying them moves the state on.
  Tiling best_tiling(const Effort& effort) {
    const std::vector<Tiling> all = tilings(effort);
    std::vector<Contestant> laps;
    laps.reserve(all.size());
    for (const Tiling& tiling : all) laps.push_back(lap_of(effort.steps, 1, [this, tiling] { step(tiling); }));
    return all[fastest_index(laps)];
  }

  [[nodiscard]] bool has_the_bits_of(const Simulation& simulation) const {
    const std::size_t bytes = cells() * sizeof(float);
    return have_equal_bits(arrays_[0], on_device(finest(simulation, simulation.phi())), bytes) &&
           have_equal_bits(arrays_[1], on_device(finest(simulation, simulation.u())), bytes);
  }

  [[nodiscard]] std::int64_t cells() const { return std::int64_t{1} << (2 * edge_log2_); }
  [[nodiscard]] std::vector<float> phi() const { return on_host<float>(arrays_[0], cells()); }

 private:
  dendrite::Settings settings_;
  int edge_log2_;
  std::uint32_t step_;
  std::array<Buffer, 4> arrays_;  ///< φ and u, and their next values
};

/// A part of the adaptive run, long enough to hold its fair share of regrids.
struct Stretch {
  std::int64_t last_step = 0;
  double stored_share = 0;  ///< of the finest grid's cells, at its end
  std::vector<double> seconds;
  std::vector<double> flat_seconds;

  [[nodiscard]] double ratio() const { return median(flat_seconds) / median(seconds); }
};

/// Adds the times of one whole run. The flat kernel takes each stretch right after the product.
void time_whole_run(const Effort& effort, const dendrite::Settings& settings, std::optional<Tiling> tiling,
                    std::vector<Stretch>& stretches) {
  const int steps = settings.grid.regrid_interval * (effort.is_brief ? 1 : 25);
  Simulation simulation(settings);
  std::optional<FlatSquare> flat;
  if (tiling) flat.emplace(simulation, settings, effort.square_log2);
  cuda::synchronize();
  double solid = 0;
  // The latent heat can freeze a share of the box that equals the undercooling.
  for (std::size_t number = 0; effort.is_brief ? number < 2 : solid < 0.95 * settings.undercooling; ++number) {
    Stretch& stretch = number < stretches.size() ? stretches[number] : stretches.emplace_back();
    stretch.seconds.push_back(seconds_of([&] { run_steps(steps, [&] { simulation.step(); }); }));
    if (flat) stretch.flat_seconds.push_back(seconds_of([&] { run_steps(steps, [&] { flat->step(*tiling); }); }));
    stretch.last_step = simulation.steps_taken();
    stretch.stored_share = static_cast<double>(simulation.mesh().leaf_cells()) / std::pow(settings.grid.cells, 2);
    solid = solid_share(simulation.phi().to_array(0));
  }
  // Coarse blocks change the side branches, so only the amount of solid can agree.
  if (flat) require_agreement(std::abs((solid_share(flat->phi()) / solid) - 1) < 0.05, "the adaptive dendrite");
}

}  // namespace

void uniform_dendrite(const Effort& effort) {
  const dendrite::Settings settings = dendrite_settings(effort, false);
  Simulation simulation(settings);
  const auto step = [&] { simulation.step(); };
  run_steps(warm_up_steps, step);
  // A step is short, so a lap takes more of them.
  const int steps = effort.is_brief ? effort.steps : 10 * effort.steps;
  if (effort.is_alone) return run_steps(effort.rounds * steps, step);

  FlatSquare flat(simulation, settings, effort.square_log2);
  for (const Tiling& tiling : tilings(effort)) {
    flat.step(tiling);
    step();
    require_agreement(flat.has_the_bits_of(simulation), "the uniform dendrite, with " + tiling.text());
  }
  const Tiling best = flat.best_tiling(effort);
  const auto cells = static_cast<double>(flat.cells());
  print_result("dendrite-uniform",
               alternate(effort.rounds, lap_of(steps, cells, step), lap_of(steps, cells, [&] { flat.step(best); })),
               4 * sizeof(float), best.text());
}

void adaptive_dendrite(const Effort& effort) {
  const dendrite::Settings settings = dendrite_settings(effort, true);
  std::vector<Stretch> stretches;
  if (effort.is_alone) return time_whole_run(effort, settings, std::nullopt, stretches);

  const Tiling best = FlatSquare(Simulation(settings), settings, effort.square_log2).best_tiling(effort);
  // The least of many ratios would be the noisiest, so each is of the medians of three runs.
  for (int run = 0; run < std::min(effort.rounds, 3); ++run) time_whole_run(effort, settings, best, stretches);

  double seconds = 0;
  double flat_seconds = 0;
  for (const Stretch& stretch : stretches) {
    seconds += median(stretch.seconds);
    flat_seconds += median(stretch.flat_seconds);
  }
  const Stretch& worst = *std::ranges::min_element(stretches, {}, &Stretch::ratio);
  print_result(
      "dendrite-least", worst.ratio(),
      fmt::format("before step {}, with {:.0f}% of the cells; it starts at {:.2f} and ends at {:.2f}", worst.last_step,
                  100 * worst.stored_share, stretches.front().ratio(), stretches.back().ratio()));
  print_result(
      "dendrite-overall", flat_seconds / seconds,
      fmt::format("{} steps in {:.2f} s, against {:.2f} s", stretches.back().last_step, seconds, flat_seconds));
}

}  // namespace bench::gpu
