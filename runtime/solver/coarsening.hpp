// The mesh of the next coarser grid, and copies between two meshes.
#pragma once

#include <memory>

#include "field/field_state.hpp"
#include "solver/relaxation.hpp"

namespace amr::detail {

struct Coarsening {
  std::shared_ptr<MeshState> mesh;
  stencils::Extent extent;
  int shift;               ///< its level l counts cells as the finer mesh's level l + shift does
  int least_halved_level;  ///< of the finer mesh. Blocks below it are as small as they can be, and stay.
};

/// With the boundaries of `field`.
stencils::Extent extent_of(const FieldState& field);

/// Whether the grid does not fill its mesh with equal cells.
bool is_uneven(const stencils::Extent& extent);

/// Of the next coarser grid, if that is uniform.
stencils::Extent halved(stencils::Extent extent, int dimensions);

/// Whether the next coarser grid still has several levels.
bool stays_adaptive(const MeshState& fine);

/// An adaptive mesh keeps its blocks and halves their edges, down to 4. Where blocks that have split are that
/// small, those of the finest level merge. Once it is uniform, its cells are halved and
/// cut into new blocks. Layers stay as they are. Collective.
Coarsening coarsen(MeshState& fine, const stencils::Extent& extent);

/// For the layout of `field`, with the transfer `constant`.
Plans& plans_between_grids(const FieldState& field);

/// Gives a field of one mesh the values of a field of another, restricted or prolonged by `constant`.
class MeshCopy {
 public:
  /// Level l of the target counts cells as level l + shift of the source does. It holds until either is regridded.
  MeshCopy(const FieldState& source, const FieldState& target, int shift);
  /// Requires fields of the meshes and the schemes that it was made for. Collective.
  void run(FieldState& source, FieldState& target) const;

 private:
  Plan plan_;
};

}  // namespace amr::detail
