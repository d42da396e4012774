#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "field/mesh_state.hpp"
#include "field/region.hpp"
#include "field/values.hpp"

namespace amr::detail {

/// A bit for each boundary at which any component varies.
unsigned varying_boundaries(std::span<const BoundaryCondition> boundaries);

/// A field's values and boundaries, and what is derived from them. Nodal values on Dirichlet boundaries are set at once
/// after every change. Nodal values that belong to finer blocks, and halo buffers, are brought up to date only when
/// they are read.
class FieldState {
 public:
  /// Requires options that suit the element and the mesh.
  FieldState(std::shared_ptr<MeshState> mesh, std::shared_ptr<RegionState> region, std::string name, Element element,
             const FieldOptions& options, std::vector<BoundaryCondition> boundaries);
  FieldState(const FieldState&) = delete;
  FieldState& operator=(const FieldState&) = delete;
  FieldState(FieldState&&) = delete;
  FieldState& operator=(FieldState&&) = delete;
  ~FieldState();

  [[nodiscard]] const std::shared_ptr<MeshState>& mesh() const { return mesh_; }
  /// Null if it has the whole mesh.
  [[nodiscard]] const std::shared_ptr<RegionState>& region() const { return region_; }
  [[nodiscard]] bool covers(const RegionState* other) const { return !region_ || region_->covers(other); }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The same on every rank, and for no other field of the mesh.
  [[nodiscard]] std::int64_t number() const { return number_; }
  /// It grows whenever the values or the boundaries may have changed on this layout.
  [[nodiscard]] std::int64_t version() const { return version_; }
  /// For the head of a message.
  [[nodiscard]] std::string label() const { return "field '" + name_ + "'"; }
  [[nodiscard]] Element element() const { return element_; }
  [[nodiscard]] const FieldOptions& options() const { return options_; }
  [[nodiscard]] const Scheme& scheme() const { return scheme_; }
  /// Indexed by component, then boundary.
  [[nodiscard]] const std::vector<BoundaryCondition>& boundaries() const { return boundaries_; }
  [[nodiscard]] const BoundaryCondition* boundaries_on_device() const {
    return reinterpret_cast<const BoundaryCondition*>(boundaries_on_device_.get());
  }
  /// Those along which nodal values lie on a Dirichlet boundary.
  [[nodiscard]] Axes dirichlet_axes() const;
  [[nodiscard]] const Values& values() const { return data_.values; }
  /// Of the boundaries that vary, as `VaryingBoundaries` lays them out.
  [[nodiscard]] const Values& boundary_values() const { return boundary_values_; }
  [[nodiscard]] Plans& plans() const { return mesh_->planned().plans(scheme_); }

  /// `plan` applied to `count` components from `first`, or to all. The arrays start at the first of them.
  [[nodiscard]] PlanRun batch(const Plan& plan, Array source, Array target, int first = 0, int count = -1) const;

  /// Makes every stored nodal value equal to `value` at its block's level.
  void sync_nodes() { sync_nodes(std::array{this}); }
  /// The same for fields of one mesh, all at once. On a mesh that is confined to a tier, that is left to the caller.
  static void sync_nodes(std::span<FieldState* const> fields);
  /// The halo buffers for `read`. If they are stale, it adds their jobs to `batches`, and the caller must then run
  /// those or call `forget_halo_buffers`. Requires a synchronised field.
  HaloBinding halo(const HaloBufferPlan& plan, const Read& read, std::vector<PlanRun>& batches);
  void forget_halo_buffers();
  void forget_halo_buffers_of(const BlockSet& launch);
  /// Copies excerpts of the field, or of a boundary that varies, to the host. Their views hold a point's components
  /// side by side, and the rest of `host` stays as it is unless `covers_all`. Collective.
  void extract(std::span<const Excerpt> excerpts, std::span<std::byte> host, bool covers_all, int boundary = -1);

  /// To be called after the values were written, in these blocks or in all.
  void changed(const BlockSet* blocks = nullptr);
  /// The same, if the nodal values on Dirichlet boundaries are right already.
  void changed_within_boundaries();
  /// Makes room for a boundary kernel to store values on `boundary`. They count once `set_boundary` says that it
  /// varies.
  const BoundaryStorage& prepare_boundary(int boundary);
  void copy_boundary_values(const FieldState& like);
  void set_boundary(int boundary, const BoundaryCondition& condition, int first_component, int count);
  /// They hold until the layout changes.
  void set_sharp_cells(const std::shared_ptr<const SharpCells>& cells);
  void swap_data(FieldState& other);
  /// The same without any effect on the values, for a caller that keeps track of where they are.
  void trade_memory(FieldState& other) { std::swap(data_, other.data_); }
  /// Has face fields of each axis in turn prolonged together, until one of them ends or is tied anew.
  static void tie(std::span<FieldState* const> fields);
  [[nodiscard]] bool is_tied() const { return !tied_.empty(); }
  /// Itself comes first.
  [[nodiscard]] std::vector<FieldState*> with_tied();
  /// Takes other boundaries, for which `adopt` must bring the values.
  void replace_boundaries(const std::vector<BoundaryCondition>& boundaries);
  /// Takes the values for the mesh's new layout. With none, its own memory holds them.
  void adopt(std::optional<Values> values, Values boundary_values) {
    if (values) data_ = {.values = std::move(*values)};
    forget_halo_buffers();
    scheme_.sharp.reset();
    boundary_values_ = std::move(boundary_values);
  }

 private:
  struct HaloBuffers {
    const HaloBufferPlan* plan = nullptr;  ///< null when stale
    int first = 0;
    int count = 0;
    Values values;
  };
  struct Data {
    Values values;
    bool nodes_in_sync = false;
    std::vector<HaloBuffers> halo_buffers{};
  };

  void allocate();
  void untie() noexcept;
  /// Tells the tied fields which of its boundaries vary.
  void note_varying_boundaries();
  void run_in_place(const Plan& plan, const Values& values);
  HaloBuffers& spare_halo_buffers(int components, std::int64_t size);

  std::shared_ptr<MeshState> mesh_;
  std::shared_ptr<RegionState> region_;
  std::int64_t number_;
  std::int64_t version_ = 0;
  std::string name_;
  Element element_;
  FieldOptions options_;
  Scheme scheme_;
  std::vector<BoundaryCondition> boundaries_;
  Buffer boundaries_on_device_;
  Values boundary_values_;
  Data data_;
  std::vector<FieldState*> tied_;  ///< as in `Scheme`
};

}  // namespace amr::detail
