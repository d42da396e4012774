// The example les on benchmark.toml.
#include <omp.h>

#include <algorithm>
#include <functional>
#include <vector>

#include <fmt/format.h>

#include "cases.hpp"
#include "flat_les.hpp"
#include "kernels/momentum_plain.amr.hpp"
#include "kernels/scalars.amr.hpp"
#include "kernels/subgrid.amr.hpp"
#include "les/benchmark_run_file.hpp"
#include "les/default_run_file.hpp"
#include "les/flow.hpp"
#include "race.hpp"
#include "resident.hpp"

namespace bench {
namespace {

using Field = les::Field<3>;
constexpr double layer_cells = 1.0 * layer_width * layer_width * layer_height;

les::Settings benchmark_settings() {
  amr::app::RunFile file(les::default_run_file);
  file.load_text(les::benchmark_run_file, "benchmark.toml");
  return les::read_settings(file);
}

/// With periodic images in the ghost cells. Those below and above stay 0.
void copy(const Field& field, const Layer& layer) {
  constexpr int wrap = layer_width - 1;
  const std::vector<double> values = field.to_array(0);
  for (int k = 0; k < layer_height; ++k)
    for (int j = -1; j <= layer_width; ++j)
      for (int i = -1; i <= layer_width; ++i)
        layer(i, j, k) = values[(((k * layer_width) + (j & wrap)) * layer_width) + (i & wrap)];
}

/// But for the planes beside the ground and the top, which the flat loops are spared.
bool agree(const Field& field, const Layer& layer) {
  const std::vector<double> values = field.to_array(0);
  for (int k = 1; k < layer_height - 1; ++k)
    for (int j = 0; j < layer_width; ++j)
      if (!std::equal(&layer(0, j, k), &layer(layer_width, j, k), &values[((k * layer_width) + j) * layer_width]))
        return false;
  return true;
}

void race_kernel(const std::string& name, const std::function<void()>& product,
                 const std::function<void(FlatTuning)>& flat, const std::vector<const Field*>& results,
                 const FlatAir& air) {
  const std::string title = fmt::format("les, 256x256x128, {}", name);
  product();
  std::vector<Contestant> tunings;
  for (const bool keeps_fluxes : {false, true})
    for (const int rows : {8, 16, 32, 64, layer_width}) {
      tunings.emplace_back([&, rows, keeps_fluxes] {
        flat({rows, keeps_fluxes});
        return layer_cells;
      });
      for (const Layer& layer : air.next) layer(0, 0, 1) = 0;
      tunings.back()();
      for (std::size_t at = 0; at < results.size(); ++at)
        require_agreement(agree(*results[at], air.next.at(at)), title);
    }
  for (const int threads : thread_counts()) {
    omp_set_num_threads(threads);
    race(
        title, 0.95, 21,
        [&] {
          product();
          return layer_cells;
        },
        fastest(tunings));
  }
}

void report_memory(const char* title, double bytes, const char* target) {
  fmt::print("{:<63} {:5.0f} bytes a cell{}\n", title, bytes / layer_cells, target);
}

}  // namespace

void les_kernels() {
  const les::Settings settings = benchmark_settings();
  const double at_first = resident_bytes();
  les::Flow<3> flow(settings, {});
  for (int step = 0; step < 3; ++step) flow.step();
  les::Fields<3>& f = flow.fields();
  const double whole = resident_bytes();
  {
    amr::Poisson<double, 3> second({.remove_mean = true});
    second.solve(f.potential, f.spare);
    const double solver = resident_bytes() - whole;
    report_memory("les, memory of the solver", solver, "");
    const double rest = whole - at_first - solver;
    report_memory("les, all other memory", rest, rest < 200 * layer_cells ? "  target 200" : "  target 200, missed");
  }

  FlatAir air;
  air.spacing = settings.grid.spacing(0);
  for (int axis = 0; axis < 3; ++axis) {
    copy(f.velocity[axis], air.velocity[axis]);
    copy(f.start[axis], air.start[axis]);
  }
  copy(f.theta.now, air.theta);
  copy(f.pressure, air.pressure);
  copy(f.km, air.km);
  copy(f.kh, air.kh);

  const auto& now = f.velocity;
  race_kernel(
      "accelerate",
      [&] {
        les::accelerate<3, true>(now[0], now[1], now[2], f.theta.now, f.pressure, f.km, f.stencil, f.start[0],
                                 f.start[1], f.start[2], f.next[0], f.next[1], f.next[2], settings.forces, 0.5);
      },
      [&](FlatTuning tuning) { flat_accelerate(air, settings.forces, 0.5, tuning); },
      {&f.next[0], &f.next[1], &f.next[2]}, air);
  copy(f.theta.start, air.start[0]);
  race_kernel(
      "transport",
      [&] {
        les::transport<3, true>(f.theta.now, now[0], now[1], now[2], f.kh, f.stencil, f.theta.start, f.spare,
                                settings.heat, 0.5);
      },
      [&](FlatTuning tuning) { flat_transport(air, settings.heat, 0.5, tuning); }, {&f.spare}, air);
  race_kernel(
      "smagorinsky", [&] { les::smagorinsky(now[0], now[1], now[2], f.theta.now, f.km, f.kh, settings.closure); },
      [&](FlatTuning tuning) { flat_smagorinsky(air, settings.closure, tuning); }, {&f.km, &f.kh}, air);
}

}  // namespace bench
