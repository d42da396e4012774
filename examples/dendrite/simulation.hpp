#pragma once

#include <cstdint>
#include <vector>

#include <amr/amr.hpp>
#include <amr/files/checkpoint.hpp>

#include "dendrite/settings.hpp"

namespace dendrite {

/// A growing crystal, and the mesh that follows it.
class Simulation {
 public:
  using Field = amr::Field<float, 2>;

  /// Plants the seed, and refines the mesh around it.
  explicit Simulation(const Settings& settings);

  /// Takes one time step, and regrids if that is due.
  void step();

  [[nodiscard]] std::int64_t steps_taken() const { return steps_taken_; }
  [[nodiscard]] const amr::Mesh<2>& mesh() const { return mesh_; }
  [[nodiscard]] amr::Mesh<2>& mesh() { return mesh_; }
  [[nodiscard]] const Field& phi() const { return phi_; }
  [[nodiscard]] const Field& u() const { return u_; }
  /// The y of the tip that grows upwards.
  [[nodiscard]] double tip() const;
  /// The integral of u − φ/2, which the equations conserve.
  [[nodiscard]] double heat() const;
  /// What a checkpoint must hold.
  std::vector<amr::Kept> kept() { return {phi_, u_, {"steps taken", steps_taken_}}; }

 private:
  Settings settings_;
  amr::Mesh<2> mesh_;
  Field phi_{mesh_, "phi"};
  Field u_{mesh_, "u"};
  Field next_phi_{mesh_, "next_phi"};
  Field next_u_{mesh_, "next_u"};
  std::int64_t steps_taken_ = 0;
};

}  // namespace dendrite
