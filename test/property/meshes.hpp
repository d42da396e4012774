// The meshes on which properties are tried.
#pragma once

#include <string>
#include <vector>

#include "model/mesh.hpp"
#include "trial.hpp"

namespace property {

struct MeshRecipe {
  std::string name;
  model::MeshOptions options;
  /// For each regrid that builds the mesh, tiles of the blocks to refine.
  std::vector<std::vector<model::Index>> rounds;
};

/// Small, with any boundaries and up to five levels. Half of them have blocks that split.
MeshRecipe random_mesh(Trial& trial, int dimensions);

/// The shapes that are easiest to get wrong, all on blocks of 4.
std::vector<MeshRecipe> awkward_meshes(int dimensions);

/// One of the two above.
MeshRecipe any_mesh(Trial& trial, int dimensions);

/// Coarse-fine interfaces between blocks of each edge from 4 to 256 in 2D, and to 64 in 3D. Each edge has its own
/// generated code.
std::vector<MeshRecipe> meshes_of_every_edge(int dimensions);

/// One 3D block of 128, which is tiled along x too. It is slow to model.
MeshRecipe huge_block();

}  // namespace property
