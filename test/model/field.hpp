#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "model/index.hpp"
#include "model/mesh.hpp"
#include "model/number.hpp"
#include "model/transfer.hpp"

namespace model {

class Field;

/// A point of a field, around which a user's transfer reads.
struct Centre {
  const Field* field;
  int level;
  Index index;
};

struct FieldOptions {
  Scalar scalar = Scalar::float64;
  int components = 1;
  Nodal nodal{};
  Transfer transfer = Transfer::high_order;
  Value (*prolong)(const Centre& parent, const Index& sides) = nullptr;
  Value (*restrict)(const Centre& lower_child) = nullptr;
};

struct BoundaryCondition {
  bool dirichlet = false;
  Number value = 0;  ///< or the gradient
};

/// The stored values of a field, and the recursive rule that gives all the others.
class Field {
 public:
  Field(Mesh mesh, const FieldOptions& options);
  /// Zeros, with the mesh, the options and the boundaries of this field.
  [[nodiscard]] Field blank() const;

  [[nodiscard]] const FieldOptions& options() const { return options_; }
  [[nodiscard]] Index extent(int level) const { return mesh_.extent(level, options_.nodal); }
  [[nodiscard]] bool belongs(int level, const Index& index) const;

  /// What a read gives, at any level and any index.
  [[nodiscard]] Number value(int level, Index index, int component) const;
  [[nodiscard]] Value value(int level, const Index& index) const;

  /// Requires that the point belongs to `level`. A nodal value on a Dirichlet boundary takes the boundary's value
  /// instead.
  void store(int level, const Index& index, const Value& element);
  void set_boundary(int axis, bool upper, int component, const BoundaryCondition& boundary);
  void swap_data(Field& other);
  /// Moves to the mesh that a regrid has made.
  void follow(const Mesh& mesh);
  /// The components of each point lie together.
  void from_array(const std::vector<Number>& numbers, int level);

 private:
  [[nodiscard]] Field blank_on(const Mesh& mesh) const;
  void assign(const std::function<Value(int, const Index&)>& source);
  void impose_boundaries();
  [[nodiscard]] int place(int level, const Index& index, int component) const;

  [[nodiscard]] std::optional<Number> on_the_boundary(int level, const Index& index, int component, int axis) const;
  /// These apply the rule of each axis up to `axis`. Along later axes, `index` still counts the other level's points.
  [[nodiscard]] Number prolonged(int level, const Index& index, int component, int axis) const;
  [[nodiscard]] Number restricted(int level, const Index& index, int component, int axis) const;
  [[nodiscard]] Number prolonged_by_user(int level, const Index& index, int component) const;
  [[nodiscard]] Number restricted_by_user(int level, const Index& index, int component) const;
  template <class Compute>
  Number memoised(int level, const Index& index, int component, int stage, const Compute& compute) const;

  Mesh mesh_;
  FieldOptions options_;
  std::array<std::array<std::array<BoundaryCondition, 3>, 2>, 3> boundaries_{};  ///< by axis, side and component
  std::vector<std::vector<Number>> stored_;  ///< the whole domain at each level in use; other levels' points are idle
  mutable std::unordered_map<std::uint64_t, Number> memo_;
};

}  // namespace model
