// What a launch reads and writes, with the jobs that must run before it.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "field/field_state.hpp"

namespace amr::detail {

using Fields = std::span<FieldState* const>;

inline bool has_nodal_field(Fields fields) {
  return std::ranges::any_of(fields, [](const FieldState* field) { return field->scheme().nodal != 0; });
}

/// The axes along which some output is nodal.
Axes written_centrings(const KernelInfo& kernel, Fields fields);

/// Whether a GPU's kernel on that mesh applies the field's boundary conditions by itself.
inline bool has_boundaries_in_kernels(const FieldState& field, const MeshState& mesh) {
  return field.scheme().on_gpu && field.scheme().varying_boundaries == 0 && mesh.surface() == nullptr;
}

/// How a launch on one tier meets the others.
struct Coupling {
  /// On the fine faces of all levels.
  struct Flux {
    Array stored;
    Array read;
  };

  std::span<const Array> samples{};  ///< for each of its jobs
  std::span<const Flux> fluxes{};    ///< if there are none, the mesh's own space serves
  bool computes_fluxes = true;       ///< on the faces of its level that coarser blocks touch
};

class Bindings {
 public:
  /// For the cells of some blocks, and the upper sides of the outputs. Requires that every field holds those blocks.
  Bindings(const KernelInfo& kernel, Fields fields, MeshState& mesh, const Selection& blocks, const Coupling& coupling);
  /// For some planes alone. The kernel has one more field than is given, which is `results`.
  Bindings(const KernelInfo& kernel, Fields fields, MeshState& mesh, std::span<const Plane> planes,
           const Values& results, int first_component);
  /// The same for whole groups of upper sides, whose results follow each other.
  Bindings(const KernelInfo& kernel, Fields fields, MeshState& mesh, std::span<const UpperSideGroup* const> groups,
           const Values& results);

  [[nodiscard]] std::span<const PlanRun> jobs() const { return jobs_; }
  [[nodiscard]] std::span<const FieldBinding> cells() const { return cells_; }
  [[nodiscard]] std::span<const HaloBinding> fluxes() const { return fluxes_; }
  /// For a kernel with fluxes, these are the fine faces, which must run before the cells.
  [[nodiscard]] std::span<const UpperSideWork> upper_sides() const { return upper_sides_; }
  /// The last of those, which are the tops of a march's columns. They run after all else, or before it if it descends.
  [[nodiscard]] std::size_t top_count() const;
  /// Whether inner blocks may run before the jobs that wait for a message, which must not see what they write.
  [[nodiscard]] bool may_overlap() const { return may_overlap_; }

 private:
  /// A field that the kernel writes, or what it carries.
  struct Output {
    std::size_t number;
    Plans* plans;
    const Values* values;
    const FieldState* field;
  };

  void bind_cells(const Selection& blocks);
  std::vector<Output> bind_outputs();
  void bind_upper_sides(const Selection& blocks, std::span<const Output> outputs);
  [[nodiscard]] UpperSideBinding stored_in(const Output& output, const Selection& blocks, std::size_t group) const;
  void bind_fluxes(const Coupling& coupling);
  UpperSideWork& add_upper_sides(const UpperSideGroup& group, int flux = -1);
  void gather();

  const KernelInfo* kernel_;
  Fields fields_;
  MeshState* mesh_;
  std::vector<PlanRun> jobs_;
  std::vector<HaloBinding> halos_;
  std::vector<HaloBinding> fluxes_;
  std::vector<FieldBinding> cells_;
  std::vector<UpperSideWork> upper_sides_;
  std::vector<const UpperSideGroup*> groups_;  ///< of `upper_sides_`, until its empty entries go
  bool may_overlap_ = true;
};

}  // namespace amr::detail
