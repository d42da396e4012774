#include "model/point.hpp"

namespace model {

Number Point::volume() const {
  Number product = 1;
  for (int axis = 0; axis < mesh_->dimensions(); ++axis) product *= spacing(axis);
  return product;
}

Number Point::position(int axis, const Nodal& nodal) const {
  const Number lower_side = mesh_->options().lower[axis] + (index_[axis] * spacing(axis));
  return nodal[axis] ? lower_side : lower_side + (spacing(axis) / 2);
}

bool Point::at_boundary(int axis, bool upper, const Nodal& nodal) const {
  if (mesh_->options().periodic[axis]) return false;
  return index_[axis] == (upper ? mesh_->extent(level_, nodal)[axis] - 1 : 0);
}

bool Point::near_level_jump(int n) const {
  bool found = false;
  for_each_offset(mesh_->dimensions(), n, [&](const Index& offset) {
    found = found || mesh_->owner(level_, plus(index_, offset), {}).value_or(level_) != level_;
  });
  return found;
}

}  // namespace model
