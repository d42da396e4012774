#pragma once

#include <list>
#include <string>

#include "meshes.hpp"
#include "model/mesh.hpp"
#include "placements.hpp"
#include "trial.hpp"
#include "twin.hpp"

namespace property {

/// A mesh and its fields, in the product and in the model. Each operation acts on both, and goes into the trial's log.
/// Random values fill an integer type, and lie between -1 and 1 otherwise.
class Scene {
 public:
  Scene(Trial& trial, const MeshRecipe& recipe);

  Trial& trial() { return *trial_; }
  AnyMesh& real_mesh() { return real_mesh_; }
  model::Mesh& model_mesh() { return model_mesh_; }
  std::list<Twin>& fields() { return fields_; }

  /// Zeros, with the default boundaries.
  Twin& add_field(const FieldType& type, const Placement& placement);
  /// Random data, and random boundaries.
  Twin& add_random_field(const FieldType& type, const Placement& placement);
  Twin& add_random_field(const FieldType& type) { return add_random_field(type, trial_->pick(placements(type))); }
  Twin& add_field_like(const Twin& other);
  void remove_field(const Twin& field);

  /// Calls `from_array` with random values.
  void fill(Twin& field, int level);
  /// Does nothing on a periodic axis.
  void set_random_boundary(Twin& field, int axis, bool upper);
  void set_random_boundary(Twin& field);
  void swap_data(Twin& a, Twin& b);

  void mark_at_random();
  /// With these chances for each root. Some single blocks are marked to refine too.
  void mark_at_random(double refine, double coarsen);
  /// Throws unless the two meshes agree afterwards.
  void regrid(const amr::RegridOptions& options);

  int random_level() { return trial_->integer(0, model_mesh_.options().levels - 1); }
  /// At most `reach` along each axis.
  model::Index random_offset(int reach);

 private:
  void mark(const model::Index& root, model::Mark mark);
  void refine_at(const model::Index& tile);
  model::Number random_number(model::Scalar scalar);
  std::string next_name() { return "f" + std::to_string(fields_made_++); }

  Trial* trial_;
  AnyMesh real_mesh_;
  model::Mesh model_mesh_;
  std::list<Twin> fields_;
  int fields_made_ = 0;
};

std::string to_string(const model::Index& index);

}  // namespace property
