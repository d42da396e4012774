// What is recorded of the whole domain at each step.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <amr/app.hpp>
#include <amr/files.hpp>

#include "les/flow.hpp"

namespace les {

/// Over the air.
struct Totals {
  double volume;
  double kinetic_energy;  ///< the mean, as is the dissipation
  double dissipation;
  double heat;  ///< the integral of the temperature above the run file's
  double scalar;
};

template <int D>
Totals totals_of(Flow<D>& flow);

/// On all buildings, over the density.
template <int D>
std::array<double, 3> force_of(Flow<D>& flow);

template <int D>
double greatest_divergence_of(Flow<D>& flow);

/// Writes series.csv, and forces.csv if there are buildings.
template <int D>
class Series {
 public:
  Series(Flow<D>& flow, const amr::app::Output& output);

  void add_row();
  [[nodiscard]] std::vector<amr::Kept> kept();

  /// The greatest -dE/dt over one step, and its time.
  [[nodiscard]] std::array<double, 2> peak_decay() const { return peak_decay_; }
  /// These two are over the time of averaging.
  [[nodiscard]] double mean_drag() const;
  /// Of the force along y, if it has swung at least twice.
  [[nodiscard]] std::optional<double> shedding_frequency() const;

 private:
  Flow<D>* flow_;
  amr::CsvLog series_;
  amr::CsvLog forces_;
  std::array<double, 2> last_{};  ///< the time and the kinetic energy
  std::array<double, 2> peak_decay_{};
  std::vector<double> times_;
  std::vector<double> drags_;
  std::vector<double> lifts_;
};

}  // namespace les
