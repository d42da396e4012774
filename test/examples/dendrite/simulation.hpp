// Drives the dendrite's kernels as its main.cpp does, but one step at a time and without files. A test compares the two
// to the bit.
#pragma once

#include <array>
#include <cstdint>

#include <amr/app.hpp>

#include "kernels.amr.hpp"

namespace dendrite {

/// Lengths are in W0 and times in tau0.
struct Settings {
  Model model;
  double undercooling;
  double seed_radius;
  std::array<double, 2> seed_position;  ///< as shares of the box
  double spacing;                       ///< at the finest level
  amr::app::MeshSettings grid;
  amr::app::Schedule schedule;
};

Settings read_settings(const amr::app::RunFile& file);

class Simulation {
 public:
  using Field = amr::Field<float, 2>;

  /// Plants the seed, and refines the mesh around it.
  explicit Simulation(const Settings& settings);

  /// Takes one time step, and regrids if that is due.
  void step();

  [[nodiscard]] std::int64_t steps_taken() const { return steps_taken_; }
  [[nodiscard]] const amr::Mesh<2>& mesh() const { return mesh_; }
  [[nodiscard]] const Field& phi() const { return phi_; }
  [[nodiscard]] const Field& u() const { return u_; }
  /// The y of the tip that grows upwards.
  [[nodiscard]] double tip() const;
  /// The integral of u − φ/2, which the equations conserve.
  [[nodiscard]] double heat() const;

 private:
  void tag();

  Settings settings_;
  amr::Mesh<2> mesh_;
  Field phi_{mesh_, "phi"};
  Field u_{mesh_, "u"};
  Field next_phi_{mesh_, "next_phi"};
  Field next_u_{mesh_, "next_u"};
  std::int64_t steps_taken_ = 0;
};

}  // namespace dendrite
