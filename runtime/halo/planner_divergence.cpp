// Prolongs the face fields of all axes together, so that each fine cell has the divergence of its parent.
//
//     +--o--+--o--+      o: the parent's outer faces. They are interpolated along the face, which keeps its flux,
//     o     m     o         or are those that a finer neighbour has already.
//     +--m--+--m--+      m: its middle faces. Each is the mean of the two outer ones of its axis, plus what the
//     o     m     o         outer faces of the other axes let out of one half more than of the other.
//     +--o--+--o--+
#include <bit>

#include "halo/planner.hpp"

namespace amr::detail {
namespace {

View every_other(View view, Axes axes) {
  for (int axis = 0; axis < 3; ++axis) view.stride[axis] *= has(axes, axis) ? 2 : 1;
  return view;
}

}  // namespace

/// Sets a plane for each face of the parents of `cells`, across this field's axis. `node` holds the cells.
void Planner::fill_outer_faces(int level, const Box& cells, const Box& node, const View& to) {
  const int axis = std::countr_zero(scheme_->nodal);
  const int parents = cells.size[axis] / 2;
  // Only the node's own sides can belong to another block, or lie on a boundary.
  const int first = cells.lower[axis] == node.lower[axis] ? 1 : 0;
  const int last = cells.upper(axis) == node.upper(axis) ? parents - 1 : parents;
  if (first <= last)
    prolong(level, cells.with(axis, (cells.lower[axis] / 2) + first, last - first + 1), to.moved(axis, first), axis);
  if (first > 0) fill(level, cells.with(axis, cells.lower[axis], 1), to);
  if (last < parents) fill(level, cells.with(axis, cells.upper(axis), 1), to.moved(axis, parents));
}

/// `box` lies in `node`, or on its upper side.
void Planner::prolong_keeping_divergence(int level, const Box& box, const Box& node, const View& to) {
  const int dimensions = domain_->cut_axes();
  const int axis = std::countr_zero(scheme_->nodal);
  if (box.size[axis] == 1 && box.lower[axis] % 2 == 0) return prolong(level, box, to);

  Box cells = box;
  Index parents = box.size;
  for (int each = 0; each < dimensions; ++each) {
    parents[each] = ((box.upper(each) + 1) / 2) - (box.lower[each] / 2);
    cells = cells.with(each, box.lower[each] / 2 * 2, 2 * parents[each]);
  }
  const std::int64_t used = writer_->scratch_used();
  const int inner = inner_axis(cells.size);
  const View faces = writer_->scratch(closed_size(cells.size, scheme_->nodal), inner);
  const View outer = every_other(faces, scheme_->nodal);
  fill_outer_faces(level, cells, node, outer);
  add({.operation = Operation::average,
       .size = cells.with(axis, 0, parents[axis]).size,
       .from = outer,
       .to = every_other(faces.moved(axis, 1), scheme_->nodal),
       .detail = {outer.stride[axis]}});

  const Axes all = (1U << dimensions) - 1;
  for (int turn = 1; turn < dimensions; ++turn) {
    const int other = (axis + turn) % dimensions;
    const int third = 3 - axis - other;
    const View others = writer_->scratch(cells.with(other, 0, parents[other] + 1).size, inner);
    Planner(*writer_, *supply_, (field_ + turn) % dimensions).fill_outer_faces(level, cells, node, others);
    for (int layer = 0; layer < dimensions - 1; ++layer)
      for (const int row : {0, 1})
        add({.operation = Operation::keep_divergence,
             .size = parents,
             .from = every_other(others.moved(third, layer), all & ~(1U << other)),
             .to = every_other(faces.moved(axis, 1).moved(other, row).moved(third, layer), all),
             .detail = {others.stride[axis], others.stride[other],
                        dimensions == 2 ? 0 : (1 - (2 * layer)) * others.stride[third]},
             .factor = domain_->spacing(axis, 0) / domain_->spacing(other, 0)});
  }
  add({.size = box.size, .from = faces.moved(difference(box.lower, cells.lower)), .to = to});
  writer_->release_scratch(used);
}

}  // namespace amr::detail
