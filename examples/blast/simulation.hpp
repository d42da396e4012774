// The gas on its mesh, one step at a time.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include <amr/field.hpp>
#include <amr/files/checkpoint.hpp>
#include <amr/mesh.hpp>

#include "blast/gas.hpp"
#include "blast/settings.hpp"

namespace blast {

template <int D>
class Simulation {
 public:
  using Field = amr::Field<State<D>, D>;

  explicit Simulation(const Settings& settings);

  /// Takes 0.9 of the stable step, or else `longest` if that is stable, and shortens it to arrive exactly at `end`.
  /// It never exceeds `most`. A step that leaves a density or a pressure that is not positive is taken again at half
  /// the length.
  void step_towards(double end, std::optional<double> longest = std::nullopt, double most = HUGE_VAL);

  /// Integrates the state over the box, and brings `density()` and `pressure()` up to date.
  State<D> totals();

  [[nodiscard]] double stable_step() const { return settings_.grid.substeps * stable_step_; }
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] std::int64_t steps_taken() const { return steps_taken_; }
  /// Over all cells and all steps so far.
  [[nodiscard]] double least_pressure() const { return least_pressure_; }

  [[nodiscard]] const amr::Mesh<D>& mesh() const { return mesh_; }
  [[nodiscard]] amr::Mesh<D>& mesh() { return mesh_; }
  [[nodiscard]] const Field& state() const { return q_; }
  [[nodiscard]] const amr::Field<double, D>& density() const { return density_; }
  [[nodiscard]] const amr::Field<double, D>& pressure() const { return pressure_; }
  /// What a checkpoint must hold.
  std::vector<amr::Kept> kept() {
    return {q_,
            {"gas time", time_},
            {"steps taken", steps_taken_},
            {"stable step", stable_step_},
            {"least pressure", least_pressure_}};
  }

 private:
  /// Returns whether the state is physical, and then takes the next step's limit from it.
  bool accept(const Field& q);
  [[noreturn]] void give_up() const;

  Settings settings_;
  amr::Mesh<D> mesh_;
  Field q_;
  Field predicted_;
  Field next_;
  std::optional<Field> before_;  ///< the state at the start of a step that has substeps
  amr::Field<double, D> density_;
  amr::Field<double, D> pressure_;
  double time_ = 0;
  std::int64_t steps_taken_ = 0;
  double stable_step_ = 0;  ///< of the finest level
  double least_pressure_ = HUGE_VAL;
};

}  // namespace blast
