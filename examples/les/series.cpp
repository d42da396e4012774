#include "les/series.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "kernels/samples.amr.hpp"
#include "kernels/totals.amr.hpp"

namespace les {
namespace {

/// A swing of the lift counts if it exceeds this share of the drag.
constexpr double least_swing = 1e-3;

double mean_over(const std::vector<double>& times, const std::vector<double>& values) {
  double integral = 0;
  for (std::size_t at = 1; at < times.size(); ++at)
    integral += (times[at] - times[at - 1]) * (values[at] + values[at - 1]) / 2;
  return times.size() == 1 ? values[0] : integral / (times.back() - times.front());
}

template <int D>
std::vector<std::string> force_columns() {
  std::vector<std::string> columns{"time", "force_x", "force_y", "force_z"};
  columns.resize(1 + D);
  return columns;
}

}  // namespace

template <int D>
Totals totals_of(Flow<D>& flow) {
  const Fields<D>& f = flow.fields();
  const auto& [u, v, w] = f.velocity;
  const auto [volume, energy, dissipation, heat, scalar] =
      integrate<D>(u, v, w, f.theta.now, f.scalar.now, f.km, f.stencil, flow.settings().forces);
  return {volume, energy / volume, dissipation / volume, heat, scalar};
}

template <int D>
std::array<double, 3> force_of(Flow<D>& flow) {
  const Fields<D>& f = flow.fields();
  const auto& [u, v, w] = f.velocity;
  const Forces& forces = flow.settings().forces;
  std::array<double, 3> force{building_force<D, 0>(u, v, w, f.pressure, f.km, f.stencil, forces),
                              building_force<D, 1>(u, v, w, f.pressure, f.km, f.stencil, forces)};
  if constexpr (D == 3) force[2] = building_force<D, 2>(u, v, w, f.pressure, f.km, f.stencil, forces);
  return force;
}

template <int D>
double greatest_divergence_of(Flow<D>& flow) {
  const auto& [u, v, w] = flow.fields().velocity;
  return greatest_divergence<D>(u, v, w);
}

template <int D>
Series<D>::Series(Flow<D>& flow, const amr::app::Output& output)
    : flow_(&flow),
      series_(flow.mesh(), output.folder / "series.csv", {"time", "kinetic_energy", "dissipation", "max_divergence"},
              {output.overwrite}),
      forces_(flow.mesh(), output.folder / "forces.csv", force_columns<D>(), {output.overwrite}) {}

template <int D>
void Series<D>::add_row() {
  const double time = flow_->time();
  const Totals totals = totals_of(*flow_);
  series_.write({time, totals.kinetic_energy, totals.dissipation, greatest_divergence_of(*flow_)});
  const auto [time_before, energy_before] = last_;
  last_ = {time, totals.kinetic_energy};
  // The pressure, and with it the force, is first known after a step.
  if (flow_->steps_taken() == 0) return;
  peak_decay_ =
      std::max(peak_decay_, {(energy_before - totals.kinetic_energy) / (time - time_before), (time + time_before) / 2});

  if (flow_->site().roofs.empty()) return;
  const std::array force = force_of(*flow_);
  std::vector<double> row{time};
  row.insert(row.end(), force.begin(), force.begin() + D);
  forces_.write(row);
  if (times_.empty() && time < flow_->settings().time.average_from) return;
  times_.push_back(time);
  drags_.push_back(force[0]);
  lifts_.push_back(force[1]);
}

template <int D>
double Series<D>::mean_drag() const {
  return mean_over(times_, drags_);
}

template <int D>
std::optional<double> Series<D>::shedding_frequency() const {
  const double mean = mean_over(times_, lifts_);
  const double low = mean - (least_swing * std::abs(mean_drag()));
  std::vector<double> rises;
  bool was_low = false;
  for (std::size_t at = 1; at < times_.size(); ++at) {
    was_low |= lifts_[at - 1] < low;
    if (!was_low || lifts_[at] < mean) continue;
    rises.push_back(std::lerp(times_[at - 1], times_[at], (mean - lifts_[at - 1]) / (lifts_[at] - lifts_[at - 1])));
    was_low = false;
  }
  if (rises.size() < 3) return std::nullopt;
  return static_cast<double>(rises.size() - 1) / (rises.back() - rises.front());
}

template <int D>
std::vector<amr::Kept> Series<D>::kept() {
  return {{"series", series_},     {"forces", forces_}, {"last energy", last_}, {"peak decay", peak_decay_},
          {"force times", times_}, {"drags", drags_},   {"lifts", lifts_}};
}

template Totals totals_of(Flow<2>&);
template Totals totals_of(Flow<3>&);
template std::array<double, 3> force_of(Flow<2>&);
template std::array<double, 3> force_of(Flow<3>&);
template double greatest_divergence_of(Flow<2>&);
template double greatest_divergence_of(Flow<3>&);
template class Series<2>;
template class Series<3>;

}  // namespace les
