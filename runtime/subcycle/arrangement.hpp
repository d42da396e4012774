// A swap on one tier copies nothing. Each tier notes whose memory holds its part of each field, and the fields trade
// their memory whenever another tier is to run.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "launch/recording.hpp"

namespace amr::detail {

/// How the swaps and the boundary conditions of one tier have left the fields.
struct Arrangement {
  /// The field that had the memory at first. One that is missing has its own.
  std::map<FieldState*, FieldState*> origins;
  /// One that is missing has those that it had at first.
  std::map<FieldState*, std::vector<BoundaryCondition>> boundaries;

  [[nodiscard]] FieldState* origin_of(FieldState* field) const {
    const auto found = origins.find(field);
    return found != origins.end() ? found->second : field;
  }
  void swap(FieldState* a, FieldState* b);
};

class Arranger {
 public:
  explicit Arranger(MeshState& mesh) : mesh_(&mesh) {}

  /// Confines the mesh to the tier.
  void show(const Tier& tier, const Arrangement& arrangement);
  /// Runs a swap or sets a boundary condition, on the tier that is shown.
  void perform(const Action& action, Arrangement& arrangement);
  /// Moves the values of a tier to where `wanted` has them.
  void rearrange(const Tier& tier, Arrangement arrangement, const Arrangement& wanted);

 private:
  MeshState* mesh_;
  Arrangement shown_;  ///< its boundaries are the first ones
};

/// Runs one of `Plans::copy` on the tier that is shown.
void copy_tier(const FieldState& field, Plans::Copy copy, Array other);

}  // namespace amr::detail
