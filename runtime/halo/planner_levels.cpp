// The planner's copies between levels.
#include <algorithm>

#include "halo/planner.hpp"

namespace amr::detail {
namespace {

/// A restriction through several levels is cut, so that no level between needs more scratch than this.
constexpr std::int64_t largest_intermediate = 32768;

Index steps_down(Axes axes) { return {has(axes, 0) ? -1 : 0, has(axes, 1) ? -1 : 0, has(axes, 2) ? -1 : 0}; }

}  // namespace

/// Overwrites the nodal values on the lower sides of the piece's node that touch a block of `least_level`. Requires
/// that the node lies in a leaf of the level before that.
void Planner::take_surface(int level, int least_level, const Piece& piece, const View& to) {
  Axes exposed = 0;
  for (int axis = 0; axis < domain_->cut_axes(); ++axis)
    if (has(scheme_->nodal & ~piece.sides, axis) && piece.box.lower[axis] == 0) exposed |= 1U << axis;

  // The finer blocks may be smaller than the node, and each then has its own part of the surface.
  if (exposed != 0 && piece.node.depth < domain_->depth(least_level))
    return for_each_child(level, piece, to,
                          [&](const Piece& part, const View& view) { take_surface(level, least_level, part, view); });

  // Each part of the surface lies in the lower planes of just `planes`, so the same blocks touch all its points.
  for (Axes planes = exposed; planes != 0; planes = (planes - 1) & exposed) {
    Piece part = piece;
    for (int axis = 0; axis < 3; ++axis)
      if (has(exposed, axis))
        part.box = has(planes, axis) ? part.box.with(axis, 0, 1) : part.box.with(axis, 1, part.box.size[axis] - 1);
    if (volume(part.box.size) == 0) continue;

    for (Axes below = planes; below != 0; below = (below - 1) & planes) {
      const auto other = domain_->neighbour(piece.node, steps_down(below));
      if (!other) continue;
      const Held held = source_->find(*other);
      if (held.level < least_level) continue;
      writer_->note_overwriting();
      take(level, {*other, piece.sides | below, part.box}, held, to.moved(difference(part.box.lower, piece.box.lower)));
      break;
    }
  }
}

/// Copies or restricts from the piece's node, whose leaves are at `level` or finer.
void Planner::take(int level, const Piece& piece, const Held& held, const View& to) {
  const bool is_split = domain_->depth(held.level) > piece.node.depth;
  if (is_split && domain_->edge_log2(0, level, piece.node.depth) > 0)
    return for_each_child(level, piece, to, [&](const Piece& part, const View& view) { take(level, part, view); });

  const int levels_up = held.level - level;
  if (held.other_tier >= 0) {
    add({.size = piece.box.size, .from = writer_->sample(held.other_tier, {piece, level, -1, field_}), .to = to});
    // The finer blocks have nodes of their own time.
    if (levels_up == 0) take_surface(level, level + 1, piece, to);
    return;
  }
  // The boundaries hold at every level, and a user's restriction may mix a component that has one with one that has
  // not.
  const bool needs_dirichlet = scheme_->restrict != nullptr && scheme_->nodal != 0;
  // The owner restricts, so that less is sent. But it might need a third rank for the boundaries.
  if (held.is_remote && (levels_up == 0 || !needs_dirichlet)) {
    const View sent = writer_->request(source_->owner(piece.node), {piece, level, scheme_->boundary, field_});
    return add({.size = piece.box.size, .from = sent, .to = to});
  }

  const auto stored = [&](const Box& box) {
    return source_->locate(piece.node, held, piece.sides, source_space_).moved(box.lower);
  };
  if (levels_up == 0) {
    add({.size = piece.box.size, .from = stored(piece.box), .to = to});
    // A block outside a field's region has nowhere to synchronise the nodal values of its finer neighbours.
    if (!held.is_stored) take_surface(level, level + 1, piece, to);
    return;
  }

  Box children = piece.box;
  for (int axis = 0; axis < domain_->cut_axes(); ++axis)
    children =
        children.with(axis, 2 * children.lower[axis], (2 * children.size[axis]) - (has(scheme_->nodal, axis) ? 1 : 0));
  if (levels_up == 1 && !is_split && !needs_dirichlet && held.is_stored)
    return restrict(stored(children), piece.box.size, to);

  if (volume(children.size) > largest_intermediate) {
    const Box& box = piece.box;
    const auto axis = static_cast<int>(std::ranges::max_element(box.size) - box.size.begin());
    const int half = box.size[axis] / 2;
    take(level, {piece.node, piece.sides, box.with(axis, box.lower[axis], half)}, held, to);
    take(level, {piece.node, piece.sides, box.with(axis, box.lower[axis] + half, box.size[axis] - half)}, held,
         to.moved(axis, half));
    return;
  }
  const std::int64_t used = writer_->scratch_used();
  const View between = writer_->scratch(children.size, inner_axis(children.size));
  take(level + 1, {piece.node, piece.sides, children}, held, between);
  if (needs_dirichlet)
    apply_dirichlet_within(level + 1, in_domain(level + 1, {piece.node, piece.sides, children}), between);
  restrict(between, piece.box.size, to);
  writer_->release_scratch(used);
}

void Planner::restrict(View children, const Index& size, const View& to) {
  if (scheme_->restrict != nullptr)
    return add({.operation = Operation::user_restrict, .size = size, .from = children, .to = to});
  Index steps{};
  int averaged = 0;
  for (int axis = 0; axis < domain_->cut_axes(); ++axis) {
    if (!has(scheme_->nodal, axis) && !scheme_->takes_lower_child) steps[averaged++] = children.stride[axis];
    children.stride[axis] *= 2;
  }
  add({.operation = averaged > 0 ? Operation::average : Operation::copy,
       .size = size,
       .from = children,
       .to = to,
       .detail = steps});
}

Operation Planner::prolongation(int axis) const {
  if (scheme_->transfer == Transfer::constant) return Operation::prolong_constant;
  if (has(scheme_->nodal, axis))
    return scheme_->transfer == Transfer::high_order ? Operation::prolong_cubic : Operation::prolong_midpoint;
  if (scheme_->transfer == Transfer::high_order) return Operation::prolong_quartic;
  return scheme_->transfer == Transfer::linear ? Operation::prolong_linear : Operation::prolong_limited;
}

Index Planner::parent_of(Index point) const {
  for (int axis = 0; axis < domain_->cut_axes(); ++axis) point[axis] >>= 1;
  return point;
}

/// The coarse points that the prolongation of `box` reads.
Box Planner::parents(const Box& box, int kept_axis) const {
  Box coarse = box;
  for (int axis = 0; axis < domain_->cut_axes(); ++axis) {
    if (axis == kept_axis) continue;
    int first = box.lower[axis] >> 1;
    int last = (box.upper(axis) - 1) >> 1;
    const int last_odd = (box.upper(axis) - 2) >> 1;  // its parent, which is before `first` if all points are even
    if (scheme_->prolong != nullptr) {
      first += scheme_->prolong->footprint.lower[axis];
      last += scheme_->prolong->footprint.upper[axis];
    } else if (scheme_->transfer != Transfer::constant) {
      const int reach = scheme_->transfer == Transfer::high_order ? 2 : 1;
      if (!has(scheme_->nodal, axis)) {
        first -= reach;
        last += reach;
      } else if (last_odd >= first) {
        first -= reach - 1;
        last = last_odd + reach;
      }
    }
    coarse = coarse.with(axis, first, last - first + 1);
  }
  return coarse;
}

/// The same for the prolongation of any part of `box`, in any of the tied fields.
Box Planner::all_parents(const Box& box) const {
  if (!is_tied()) return parents(box, -1);
  constexpr int reach = 2;
  Box coarse = box;
  for (int axis = 0; axis < domain_->cut_axes(); ++axis) {
    const int first = (box.lower[axis] >> 1) - reach;
    coarse = coarse.with(axis, first, ((box.upper(axis) - 1) >> 1) + reach + 1 - first);
  }
  return coarse;
}

std::optional<View> Planner::find_kept(int level, Box box) const {
  for (const JobWriter::Kept& kept : writer_->kept()) {
    bool holds = kept.source == source_ && kept.level == level;
    for (int axis = 0; axis < domain_->dimensions && holds; ++axis) {
      std::int64_t first = std::int64_t{box.lower[axis]} - kept.box.lower[axis];
      if (const int cells = domain_->cells(axis, level); domain_->periodic[axis])
        first = ((first % cells) + cells) % cells;
      holds = first >= 0 && first + box.size[axis] <= kept.box.size[axis];
      if (holds) box.lower[axis] = kept.box.lower[axis] + static_cast<int>(first);
    }
    if (holds) return kept.view.moved(difference(box.lower, kept.box.lower));
  }
  return std::nullopt;
}

/// Before a prolongation through several levels, makes what it needs of each level once, from the coarsest upwards.
/// The parents of a box are cut into pieces at blocks and boundaries, and each piece needs parents again, so the jobs
/// would otherwise multiply with every level.
void Planner::keep_levels_between(int coarsest, int level, const Box& box) {
  const Box coarse = all_parents(box);
  if (level - 1 <= coarsest || find_kept(level - 1, coarse)) return;
  keep_levels_between(coarsest, level - 1, coarse);
  for (int turn = 0; turn < (is_tied() ? domain_->cut_axes() : 1); ++turn) {
    Planner planner = turn == 0 ? *this : Planner(*writer_, *supply_, (field_ + turn) % domain_->cut_axes());
    const View values = writer_->scratch(coarse.size, 0);
    planner.fill(level - 1, coarse, values);
    writer_->keep({planner.source_, level - 1, coarse, values});
  }
}

void Planner::prolong(int level, const Box& box, const View& to, int kept_axis) {
  const std::int64_t used = writer_->scratch_used();
  const int inner = inner_axis(box.size);
  const Box coarse = parents(box, kept_axis);
  View from = gather(level - 1, coarse, inner);
  const View first_parent = from.moved(difference(parent_of(box.lower), coarse.lower));
  const auto to_parent = [&](int axis) { from = from.moved(axis, (box.lower[axis] >> 1) - coarse.lower[axis]); };

  if (const bool is_built_in = scheme_->prolong == nullptr; !is_built_in || (scheme_->on_gpu && scheme_->nodal == 0)) {
    for (int axis = 0; axis < domain_->cut_axes(); ++axis) to_parent(axis);
    add({.operation = is_built_in ? prolongation(0) : Operation::user_prolong,
         .at_once = static_cast<std::uint8_t>(is_built_in ? domain_->cut_axes() : 0),
         .size = box.size,
         .from = from,
         .to = to,
         .detail = {box.lower[0] & 1, box.lower[1] & 1, domain_->layers ? 0 : box.lower[2] & 1}});
  } else {
    Index size = coarse.size;
    const int last_axis = domain_->cut_axes() - (kept_axis == domain_->cut_axes() - 1 ? 2 : 1);
    for (int axis = 0; axis <= last_axis; ++axis) {
      if (axis == kept_axis) continue;
      to_parent(axis);
      size[axis] = box.size[axis];
      const View result = axis == last_axis ? to : writer_->scratch(size, inner);
      add({.operation = prolongation(axis),
           .axis = static_cast<std::uint8_t>(axis),
           .size = size,
           .from = from,
           .to = result,
           .detail = {box.lower[axis] & 1}});
      from = result;
    }
  }
  if (scheme_->sharp) copy_sharp_cells(level, box, first_parent, to);
  writer_->release_scratch(used);
}

/// `parents` starts at that of the box's first point.
void Planner::copy_sharp_cells(int level, const Box& box, const View& parents, const View& to) {
  const Index first = parent_of(box.lower);
  const auto end = scheme_->sharp->lower_bound({level - 1, {(box.upper(0) + 1) >> 1}});
  for (auto cell = scheme_->sharp->lower_bound({level - 1, first}); cell != end; ++cell) {
    const Index& parent = cell->second;
    Box children = box;
    for (int axis = 0; axis < domain_->dimensions; ++axis) {
      const int count = domain_->is_layered(axis) ? 1 : 2;
      const int lower = std::max(count * parent[axis], box.lower[axis]);
      children = children.with(axis, lower, std::max(0, std::min(count * (parent[axis] + 1), box.upper(axis)) - lower));
    }
    if (volume(children.size) == 0) continue;
    View same = parents.moved(difference(parent, first));
    same.stride = {};
    add({.size = children.size, .from = same, .to = to.moved(difference(children.lower, box.lower))});
  }
}

}  // namespace amr::detail
