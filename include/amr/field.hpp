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

/// One value of type `T` at each point of a mesh. It starts at zero and follows every regrid. It can be moved but not
/// copied, and may outlive its mesh.
template <class T, int D>
class Field : detail::CheckedFieldType<T, D> {
 public:
  Field(const Mesh<D>& mesh, std::string name, const FieldOptions& options = {})
      : handle_(detail::Internals::of(mesh), nullptr, std::move(name), detail::element_of<T>, options) {}
  /// It stores only the blocks of the region, and is zero elsewhere.
  Field(const Region<D>& region, std::string name, const FieldOptions& options = {})
      : handle_(nullptr, detail::Internals::of(region), std::move(name), detail::element_of<T>, options) {}
  /// A field of zeros with the mesh or the region, the options and the present boundaries of `like`.
  Field(const Field& like, std::string name) : handle_(like.handle_, std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return handle_.name(); }
  [[nodiscard]] const FieldOptions& options() const { return handle_.options(); }

  /// Sets one boundary, for every component. Each starts as `neumann(0)`.
  void set_boundary(int axis, Side side, Boundary boundary) {
    handle_.set_boundary(axis, side, boundary.boundary_, std::nullopt);
  }
  void set_boundary(int axis, Side side, Boundary boundary, int component) {
    handle_.set_boundary(axis, side, boundary.boundary_, component);
  }

  /// The whole domain at `level`, x fastest. An axis that is nodal and has boundaries has one more point than cells.
  [[nodiscard]] std::vector<T> to_array(int level) const {
    std::vector<T> values;
    handle_.to_array(level, &values, [](void* array, std::size_t count) -> void* {
      auto& vector = *static_cast<std::vector<T>*>(array);
      vector.resize(count);
      return vector.data();
    });
    return values;
  }

  /// Takes the shape that `to_array(level)` gives, and reads it as a uniform mesh with this field's boundaries.
  void from_array(std::span<const T> values, int level) { handle_.from_array(values.data(), values.size(), level); }

  /// Interpolated linearly along each axis, at the level of the block that holds the position. An integer field gives
  /// the value of the cell that holds it, or of the nearest nodal value.
  [[nodiscard]] T at(const std::array<double, D>& position) const {
    T value{};
    handle_.at(position, &value);
    return value;
  }
  /// Many cost little more than one.
  [[nodiscard]] std::vector<T> at(std::span<const std::array<double, D>> positions) const {
    std::vector<T> values(positions.size());
    handle_.at(detail::coordinates_of<D>(positions), values.data());
    return values;
  }

  /// Exchanges the data alone: names, transfers and boundaries stay. Both need the same mesh, blocks and centring.
  // NOLINTNEXTLINE(bugprone-exception-escape, performance-noexcept-swap): a mismatch must be reported
  friend void swap(Field& a, Field& b) { a.handle_.swap_data(b.handle_); }

 private:
  friend struct detail::Internals;

  detail::FieldHandle handle_;
};

}  // namespace amr
