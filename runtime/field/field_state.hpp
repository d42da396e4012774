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

/// A bit for each wall at which any component varies.
unsigned varying_walls(std::span<const Wall> walls);

/// A field's values and walls, and what is derived from them. Samples on Dirichlet walls are set at once after every
/// change. Samples that belong to finer blocks, and strips, are brought up to date only when they are read.
class FieldState {
 public:
  /// Requires options that suit the element and the mesh.
  FieldState(std::shared_ptr<MeshState> mesh, std::shared_ptr<RegionState> region, std::string name, Element element,
             const FieldOptions& options, std::vector<Wall> walls);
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
  /// It grows whenever the values or the walls may have changed on this layout.
  [[nodiscard]] std::int64_t version() const { return version_; }
  /// For the head of a message.
  [[nodiscard]] std::string label() const { return "field '" + name_ + "'"; }
  [[nodiscard]] Element element() const { return element_; }
  [[nodiscard]] const FieldOptions& options() const { return options_; }
  [[nodiscard]] const Scheme& scheme() const { return scheme_; }
  /// Indexed by component, then wall.
  [[nodiscard]] const std::vector<Wall>& walls() const { return walls_; }
  [[nodiscard]] const Wall* walls_on_device() const { return reinterpret_cast<const Wall*>(walls_on_device_.get()); }
  /// Those along which samples lie on a Dirichlet wall.
  [[nodiscard]] Axes pinned_axes() const;
  [[nodiscard]] const Values& values() const { return data_.values; }
  /// Of the walls that vary, as `Walls` lays them out.
  [[nodiscard]] const Values& wall_values() const { return wall_values_; }
  [[nodiscard]] Plans& plans() const { return mesh_->planned().plans(scheme_); }

  /// `plan` applied to `count` components from `first`, or to all. The arrays start at the first of them.
  [[nodiscard]] PlanRun batch(const Plan& plan, Array source, Array target, int first = 0, int count = -1) const;

  /// Makes every stored sample equal to `value` at its block's level.
  void settle() { settle(std::array{this}); }
  /// The same for fields of one mesh, all at once.
  static void settle(std::span<FieldState* const> fields);
  /// The strips for `read`. If they are stale, it adds their jobs to `batches`, and the caller must then run those or
  /// call `forget_strips`. Requires a settled field.
  HaloBinding halo(const StripPlan& plan, const Read& read, std::vector<PlanRun>& batches);
  void forget_strips();
  void forget_strips_of(const BlockSet& launch);
  /// Copies excerpts of the field, or of a wall that varies, to the host. Their views hold a point's components side by
  /// side, and the rest of `host` stays as it is unless `covers_all`. Collective.
  void extract(std::span<const Excerpt> excerpts, std::span<std::byte> host, bool covers_all, int wall = -1);

  /// To be called after the values were written, in these blocks or in all.
  void changed(const BlockSet* blocks = nullptr);
  /// The same, if the samples on Dirichlet walls are right already.
  void changed_within_walls();
  /// Makes room for a boundary kernel to store values on `wall`. They count once `set_wall` says that it varies.
  const WallStorage& prepare_wall(int wall);
  void copy_wall_values(const FieldState& like);
  void set_wall(int wall, const Wall& condition, int first_component, int count);
  /// They hold until the layout changes.
  void set_sharp_cells(const std::shared_ptr<const SharpCells>& cells);
  void swap_data(FieldState& other);
  /// Takes other walls, for which `adopt` must bring the values.
  void replace_walls(const std::vector<Wall>& walls);
  /// Takes the values for the mesh's new layout. With none, its own memory holds them.
  void adopt(std::optional<Values> values, Values wall_values) {
    if (values) data_ = {.values = std::move(*values)};
    forget_strips();
    scheme_.sharp.reset();
    wall_values_ = std::move(wall_values);
  }

 private:
  struct Strips {
    const StripPlan* plan = nullptr;  ///< null when stale
    int first = 0;
    int count = 0;
    Values values;
  };
  struct Data {
    Values values;
    bool settled = false;
    std::vector<Strips> strips{};
  };

  void allocate();
  void run_in_place(const Plan& plan, const Values& values);
  Strips& spare_strips(int components, std::int64_t size);

  std::shared_ptr<MeshState> mesh_;
  std::shared_ptr<RegionState> region_;
  std::int64_t number_;
  std::int64_t version_ = 0;
  std::string name_;
  Element element_;
  FieldOptions options_;
  Scheme scheme_;
  std::vector<Wall> walls_;
  Buffer walls_on_device_;
  Values wall_values_;
  Data data_;
};

}  // namespace amr::detail
