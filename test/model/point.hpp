#pragma once

#include "model/index.hpp"
#include "model/mesh.hpp"
#include "model/number.hpp"

namespace model {

/// The answers that an amr::Point must give.
class Point {
 public:
  Point(const Mesh& mesh, int level, const Index& index) : mesh_(&mesh), level_(level), index_(index) {}

  [[nodiscard]] int level() const { return level_; }
  [[nodiscard]] const Index& index() const { return index_; }
  [[nodiscard]] int index(int axis) const { return index_[axis]; }
  [[nodiscard]] Point shifted(const Index& offset) const { return {*mesh_, level_, plus(index_, offset)}; }

  [[nodiscard]] Number spacing(int axis) const { return mesh_->spacing(axis, level_); }
  [[nodiscard]] Number volume() const;
  [[nodiscard]] Number position(int axis, const Nodal& nodal) const;
  [[nodiscard]] bool at_boundary(int axis, bool upper, const Nodal& nodal) const;
  [[nodiscard]] bool near_level_jump(int n) const;
  /// Whether this is a cell of a block of its level, which reductions and tags count, and not an upper side point.
  [[nodiscard]] bool is_cell() const { return mesh_->owner(level_, index_, {}) == level_; }

 private:
  const Mesh* mesh_;
  int level_;
  Index index_;
};

}  // namespace model
