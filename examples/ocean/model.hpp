// The state of the ocean, and its step in time.
#pragma once

#include <array>
#include <vector>

#include <amr/files.hpp>

#include "ocean/basin.hpp"

namespace ocean {

/// The velocity is half a step behind the water.
class Model {
 public:
  explicit Model(const Settings& settings);

  /// Sets the first state, on the mesh as it is.
  void fill();
  /// All that a restart needs. `resume` must follow its loading.
  std::vector<amr::Kept> state();
  void resume();
  /// By the marks that the mesh has. It conserves volume, heat and salt.
  void regrid();

  /// The longest that the next step may be.
  [[nodiscard]] double stable_step() const;
  void step(double time, double dt);

  Basin basin;
  amr::Field<Water, 3> water;
  std::array<Field, 2> velocity;
  Sheet elevation;
  std::array<Sheet, 2> transport = on_faces(basin.mesh.surface(), "transport", amr::Transfer::linear);

 private:
  void measure_flow();
  void measure_stratification();
  void push_columns(double time, double dt);
  void move_surface(double dt);
  void move_tracers(double dt);

  const Settings* settings_;
  amr::Field<Water, 3> next_water_{water, "next_water"};
  std::array<Field, 2> inertia_ = on_faces(basin.mesh, "inertia", amr::Transfer::linear);  ///< of the last step
  std::array<Field, 2> next_velocity_ = on_faces(basin.mesh, "next_velocity", amr::Transfer::constant);
  std::array<Field, 2> factor_ = on_faces(basin.mesh, "factor", amr::Transfer::constant);
  Field w_{basin.mesh, "w", {.transfer = amr::Transfer::constant}};
  Field viscosity_{w_, "viscosity"};
  Field diffusivity_{w_, "diffusivity"};
  Sheet head_{elevation, "head"};
  Sheet softness_{basin.mesh.surface(), "softness", {.transfer = amr::Transfer::constant}};
  Sheet outflow_{softness_, "outflow"};
  std::array<Sheet, 2> mean_ = on_faces(basin.mesh.surface(), "mean_transport", amr::Transfer::high_order);
  std::array<amr::Field<Forces, 2>, 2> earlier_force_ =
      on_faces<Forces>(basin.mesh.surface(), "earlier_force", amr::Transfer::linear);
  std::array<Sheet, 2> force_ = on_faces(basin.mesh.surface(), "force", amr::Transfer::constant);
  std::array<Sheet, 2> predicted_ = on_faces(basin.mesh.surface(), "predicted", amr::Transfer::constant);
  std::array<Sheet, 2> gain_ = on_faces(basin.mesh.surface(), "gain", amr::Transfer::constant);
  std::array<Sheet, 2> sum_ = on_faces(basin.mesh.surface(), "sum", amr::Transfer::constant);
  /// These hold the transports through a regrid. If those were tied themselves, each short step would pay for it.
  std::array<Sheet, 2> tied_ = on_faces(basin.mesh.surface(), "tied", amr::Transfer::linear);
  double last_dt_ = 0;
  double outflow_rate_ = 0;
  std::array<double, 4> rates_{};  ///< as `fastest` gives them
};

}  // namespace ocean
