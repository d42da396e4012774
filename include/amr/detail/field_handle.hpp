// The part of amr::Field that does not depend on its type.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <amr/detail/element.hpp>
#include <amr/field_options.hpp>
#include <amr/mesh.hpp>
#include <amr/region.hpp>

namespace amr::detail {

class FieldState;

/// Some components of a field, on one boundary.
struct BoundaryTarget {
  FieldState* field;
  int boundary;
  bool dirichlet;
  int first_component;
  int components;
};

/// Throws unless the field has that boundary and that component.
BoundaryTarget find_boundary(FieldState& field, int axis, Side side, bool dirichlet, std::optional<int> component);

/// One position after the other.
template <int D>
std::vector<double> coordinates_of(std::span<const std::array<double, D>> positions) {
  std::vector<double> coordinates;
  for (const auto& position : positions) coordinates.insert(coordinates.end(), position.begin(), position.end());
  return coordinates;
}

class FieldHandle {
 public:
  /// Takes a mesh or a region, and null for the other.
  FieldHandle(std::shared_ptr<MeshState> mesh, std::shared_ptr<RegionState> region, std::string name, Element element,
              const FieldOptions& options);
  FieldHandle(const FieldHandle& like, std::string name);
  FieldHandle(FieldHandle&& other) noexcept;
  FieldHandle& operator=(FieldHandle&& other) noexcept;
  FieldHandle(const FieldHandle&) = delete;
  FieldHandle& operator=(const FieldHandle&) = delete;
  ~FieldHandle();

  /// These throw if the field was moved from. Reading a constant field may still fill its halo buffers.
  [[nodiscard]] FieldState& state() const;
  [[nodiscard]] FieldState& state() { return std::as_const(*this).state(); }

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] const FieldOptions& options() const;
  void set_boundary(int axis, Side side, const BoundaryCondition& boundary, std::optional<int> component);
  void swap_data(FieldHandle& other);

  /// Calls `resize(array, n)` for room for `n` elements, and fills what it returns.
  void to_array(int level, void* array, void* (*resize)(void*, std::size_t)) const;
  void from_array(const void* elements, std::size_t count, int level);
  /// Takes the coordinates of one position after the other, and stores an element for each.
  void at(std::span<const double> coordinates, void* results) const;

 private:
  std::unique_ptr<FieldState> state_;
};

/// The library's way into the public classes.
struct Internals {
  template <int D>
  static const std::shared_ptr<MeshState>& of(const Mesh<D>& mesh) {
    return mesh.state();
  }
  template <int D>
  static const std::shared_ptr<RegionState>& of(const Region<D>& region) {
    return region.state();
  }
  /// One on which to make fields. It does not know its options.
  template <int D>
  static Mesh<D> mesh_of(std::shared_ptr<MeshState> state) {
    return Mesh<D>({}, std::move(state));
  }
  /// Makes one of the public classes from parts whose types are known only at run time.
  template <class Public, class... Parts>
  static Public make(Parts... parts) {
    return Public(std::move(parts)...);
  }
  static const BoundaryCondition& condition_of(const Boundary& boundary) { return boundary.boundary_; }
  template <class AnyBoundary>
  static const BoundaryTarget& target_of(const AnyBoundary& boundary) {
    return boundary.target_;
  }
  template <class AnyField>
  static const auto& handle_of(const AnyField& field) {
    return field.handle_;
  }
  template <class AnyFieldRef>
  static const auto& handle_in(const AnyFieldRef& field) {
    return field.handle();
  }
  template <class AnyField>
  static auto* of(const AnyField& field) {
    return &field.handle_.state();
  }
};

}  // namespace amr::detail
