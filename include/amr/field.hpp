#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <amr/accessors.hpp>
#include <amr/detail/field_handle.hpp>
#include <amr/field_options.hpp>
#include <amr/mesh.hpp>

namespace amr {

/// Holds one value of type `T` at each point of a mesh, on all levels. It starts at zero, and every regrid moves it to
/// the new mesh. It can be moved but not copied, and may outlive its mesh.
template <class T, int D>
class Field : detail::CheckedFieldType<T, D> {
 public:
  Field(const Mesh<D>& mesh, std::string name, const FieldOptions& options = {})
      : handle_(detail::Internals::of(mesh), nullptr, std::move(name), detail::element_of<T>, options) {}
  /// This field is stored only in the blocks of the region, and reads as zero elsewhere.
  Field(const Region<D>& region, std::string name, const FieldOptions& options = {})
      : handle_(nullptr, detail::Internals::of(region), std::move(name), detail::element_of<T>, options) {}
  /// Makes a field of zeros with the mesh or region, the options and the present boundary conditions of `like`.
  Field(const Field& like, std::string name) : handle_(like.handle_, std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return handle_.name(); }
  [[nodiscard]] const FieldOptions& options() const { return handle_.options(); }

  /// Sets the boundary condition on one side of the domain, for all components or for one. The default is `neumann(0)`.
  void set_boundary(int axis, Side side, Boundary boundary) {
    handle_.set_boundary(axis, side, detail::Internals::condition_of(boundary), std::nullopt);
  }
  void set_boundary(int axis, Side side, Boundary boundary, int component) {
    handle_.set_boundary(axis, side, detail::Internals::condition_of(boundary), component);
  }

  /// Returns the whole domain as a uniform grid at `level`, with x varying fastest. An axis that is nodal and not
  /// periodic has one more point than it has cells.
  [[nodiscard]] std::vector<T> to_array(int level) const {
    std::vector<T> values;
    handle_.to_array(level, &values, [](void* array, std::size_t count) -> void* {
      auto& vector = *static_cast<std::vector<T>*>(array);
      vector.resize(count);
      return vector.data();
    });
    return values;
  }

  /// Sets the field from an array of the shape that `to_array(level)` returns. The array is treated as a uniform grid
  /// with this field's boundary conditions, and is prolonged or restricted to the level of each block.
  void from_array(std::span<const T> values, int level) { handle_.from_array(values.data(), values.size(), level); }

  /// Returns the value at a position, interpolated linearly along each axis at the level of the block that contains it.
  /// An integer field gives the value at its nearest point.
  [[nodiscard]] T at(const std::array<double, D>& position) const {
    T value{};
    handle_.at(position, &value);
    return value;
  }
  /// Does the same for many positions, at little more than the cost of one.
  [[nodiscard]] std::vector<T> at(std::span<const std::array<double, D>> positions) const {
    std::vector<T> values(positions.size());
    handle_.at(detail::coordinates_of<D>(positions), values.data());
    return values;
  }

  /// Exchanges only the values. Each field keeps its name, its options and its boundary conditions. Both must have the
  /// same mesh, blocks and centring.
  // NOLINTNEXTLINE(bugprone-exception-escape, performance-noexcept-swap): a mismatch must be reported
  friend void swap(Field& a, Field& b) { a.handle_.swap_data(b.handle_); }

 private:
  friend struct detail::Internals;
  explicit Field(detail::FieldHandle handle) : handle_(std::move(handle)) {}

  detail::FieldHandle handle_;
};

}  // namespace amr
