// Boundaries, and the cutting of boxes into pieces of blocks. The copies between levels are in planner_levels.cpp.
#include "halo/planner.hpp"

#include <algorithm>
#include <bit>

namespace amr::detail {
namespace {

/// Larger boxes are cut, so that threads share them and scratch stays in cache.
constexpr std::int64_t largest_task = 32768;

/// The part of a range of points that lies in one node, along one axis.
struct Segment {
  int node;
  int local;
  int count;
  bool in_upper_side;
};

/// The segment that starts at `index` and ends by `end`. Requires that `index` is not beyond a boundary.
Segment segment_at(const Domain& domain, int level, int depth, int axis, int index, int end) {
  if (domain.is_layered(axis))
    return index == domain.layers->count() ? Segment{0, 0, 1, true}
                                           : Segment{0, index, std::min(domain.layers->count(), end) - index, false};
  const int count = domain.nodes(axis, depth);
  const int edge_log2 = domain.edge_log2(axis, level, depth);
  const int node = index >> edge_log2;
  if (node == count && !domain.periodic[axis]) return {count - 1, 0, 1, true};
  const int local = index & ((1 << edge_log2) - 1);
  const int wrapped = node >= 0 && node < count ? node : ((node % count) + count) % count;
  return {wrapped, local, std::min((1 << edge_log2) - local, end - index), false};
}

}  // namespace

Planner::Planner(JobWriter& writer, const Supply& supply, int field, int boundary)
    : writer_(&writer),
      supply_(&supply),
      field_(field),
      source_(boundary < 0 ? supply[field].storage : &supply[field].boundaries->at(boundary).storage()),
      scheme_(boundary < 0 ? supply[field].scheme : &supply[field].boundaries->at(boundary).scheme()),
      domain_(&source_->domain()),
      source_space_(boundary < 0 ? Space::source : Space::boundaries) {}

void Planner::evaluate(int level, const Box& box, const View& to) {
  if (volume(box.size) <= largest_task) {
    fill(level, box, to);
    return writer_->end_task();
  }
  // Cut between blocks while the box spans several, and keep rows long.
  int axis = 2;
  for (int other = 1; other >= 0; --other)
    if (box.size[other] > box.size[axis]) axis = other;
  const int edge = domain_->edge(axis, level);
  const int half = box.size[axis] >= 2 * edge ? box.size[axis] / edge / 2 * edge : box.size[axis] / 2;
  evaluate(level, box.with(axis, box.lower[axis], half), to);
  evaluate(level, box.with(axis, box.lower[axis] + half, box.size[axis] - half), to.moved(axis, half));
}

void Planner::evaluate_in_parts(int level, const Box& box, const Index& size,
                                std::span<const std::pair<Index, View>> parts) {
  const View values = gather(level, box, inner_axis(box.size));
  for (const auto& [corner, to] : parts)
    add({.size = size, .from = values.moved(difference(corner, box.lower)), .to = to});
  writer_->end_task();
}

void Planner::sync_nodes(const Block& block, Axes sides, const View& to) {
  const Box region = domain_->region_of(block, sides);
  take_surface(block.level, block.level + 1, {domain_->node_of(block), sides, {{}, region.size}}, to);
  apply_dirichlet(block.level, region, to);
}

void Planner::apply_dirichlet(int level, const Box& box, const View& to) {
  apply_dirichlet_within(level, box, to);
  writer_->end_task();
}

void Planner::supply(int level, const Piece& piece, const View& to) {
  take(level, piece, to);
  writer_->end_task();
}

void Planner::apply_dirichlet_within(int level, const Box& box, const View& to) {
  for (int axis = 0; axis < 3; ++axis) apply_dirichlet_along(level, box, to, axis);
}

void Planner::apply_dirichlet_along(int level, const Box& box, const View& to, int axis) {
  if (!has(scheme_->nodal, axis) || !domain_->has_boundaries(axis) || scheme_->lies_on_boundary()) return;
  for (const Side side : {Side::lower, Side::upper}) {
    const int plane = side == Side::lower ? 0 : domain_->cells(axis, level);
    if (plane < box.lower[axis] || plane >= box.upper(axis)) continue;
    const int boundary = boundary_number(axis, side);
    const std::int64_t used = writer_->scratch_used();
    add({.operation = Operation::apply_dirichlet,
         .boundary = static_cast<std::uint8_t>(boundary),
         .size = box.with(axis, plane, 1).size,
         .from = varies(boundary) ? gather_boundary(level, box, boundary) : View{},
         .to = to.moved(axis, plane - box.lower[axis])});
    writer_->release_scratch(used);
  }
}

View Planner::gather_boundary(int level, const Box& box, int boundary) {
  const int axis = boundary / 2;
  const Box along{without_axis(box.lower, axis, 0), without_axis(box.size, axis, 1)};
  View values = Planner(*writer_, *supply_, field_, boundary).gather(level, along, inner_axis(along.size));
  values.stride = with_axis(values.stride, axis, 0);
  return values;
}

/// Requires that the box lies between the boundaries of the axes above `axis`.
void Planner::fill(int level, const Box& box, const View& to, int axis) {
  if (axis < 0) return fill_inside(level, box, to);
  if (!domain_->has_boundaries(axis)) return fill(level, box, to, axis - 1);

  const int points = domain_->cells(axis, level) + (has(scheme_->nodal, axis) ? 1 : 0);
  const int lower = box.lower[axis];
  const int upper = box.upper(axis);
  const int first = std::clamp(0, lower, upper);
  const int last = std::clamp(points, lower, upper);
  if (first < last) {
    const Box inside = box.with(axis, first, last - first);
    fill(level, inside, to.moved(axis, first - lower), axis - 1);
    apply_dirichlet_along(level, inside, to.moved(axis, first - lower), axis);
  }
  if (lower < first) fill_beyond_boundary(level, box.with(axis, lower, first - lower), to, axis, Side::lower);
  if (last < upper)
    fill_beyond_boundary(level, box.with(axis, last, upper - last), to.moved(axis, last - lower), axis, Side::upper);
}

void Planner::fill_beyond_boundary(int level, const Box& box, const View& to, int axis, Side side) {
  // The distances between layers and their images do not grow evenly.
  if (domain_->is_layered(axis) && box.size[axis] > 1) {
    for (int k = 0; k < box.size[axis]; ++k)
      fill_beyond_boundary(level, box.with(axis, box.lower[axis] + k, 1), to.moved(axis, k), axis, side);
    return;
  }
  // An index and its image add up to this.
  const std::int64_t sum =
      (side == Side::lower ? 0 : 2 * std::int64_t{domain_->cells(axis, level)}) - (has(scheme_->nodal, axis) ? 0 : 1);
  const int first_image = static_cast<int>(sum - box.lower[axis]);
  const int count = box.size[axis];
  const auto position = [&](int point) { return domain_->position(axis, level, point, has(scheme_->nodal, axis)); };
  const int apart = box.lower[axis] - first_image;

  const std::int64_t used = writer_->scratch_used();
  View images = gather(level, box.with(axis, first_image - count + 1, count), inner_axis(box.size), axis);
  images = images.moved(axis, count - 1);
  images.stride[axis] = -images.stride[axis];
  const int boundary = boundary_number(axis, side);
  if (varies(boundary)) add({.size = box.size, .from = gather_boundary(level, box, boundary), .to = to});
  add({.operation = scheme_->lies_on_boundary() ? Operation::copy : Operation::reflect,
       .axis = static_cast<std::uint8_t>(axis),
       .boundary = static_cast<std::uint8_t>(boundary),
       .size = box.size,
       .from = images,
       .to = to,
       .detail = {apart},
       .factor = domain_->is_layered(axis) ? (position(box.lower[axis]) - position(first_image)) / apart
                                           : domain_->spacing(axis, level)});
  writer_->release_scratch(used);
}

void Planner::fill_inside(int level, const Box& box, const View& to) {
  // A large box starts from large nodes, so that a coarse leaf is prolonged in one piece.
  const int size_log2 =
      std::bit_width(static_cast<unsigned>(std::ranges::max(std::span(box.size).first(domain_->cut_axes())) - 1));
  const int depth = std::clamp(domain_->edge_log2(0, level, 0) - size_log2, 0, domain_->depth(level));
  const auto segment = [&](int axis, int index) {
    return segment_at(*domain_, level, depth, axis, index, box.upper(axis));
  };
  for (int k = box.lower[2]; k < box.upper(2);) {
    const Segment z = segment(2, k);
    for (int j = box.lower[1]; j < box.upper(1);) {
      const Segment y = segment(1, j);
      for (int i = box.lower[0]; i < box.upper(0);) {
        const Segment x = segment(0, i);
        const Axes sides = (x.in_upper_side ? 1U : 0U) | (y.in_upper_side ? 2U : 0U) | (z.in_upper_side ? 4U : 0U);
        const Box local{{x.local, y.local, z.local}, {x.count, y.count, z.count}};
        fill_piece(level, {{depth, {x.node, y.node, z.node}}, sides, local},
                   to.moved(difference({i, j, k}, box.lower)));
        i += x.count;
      }
      j += y.count;
    }
    k += z.count;
  }
}

void Planner::fill_piece(int level, const Piece& piece, const View& to) {
  const Held held = source_->find(piece.node);
  if (piece.node.depth < std::min(domain_->depth(held.level), domain_->depth(level)))
    return for_each_child(level, piece, to,
                          [&](const Piece& part, const View& view) { fill_piece(level, part, view); });
  if (held.level >= level) return take(level, piece, held, to);
  const std::int64_t used = writer_->scratch_used();
  if (held.level + 1 < level) keep_levels_between(held.level, level, in_domain(level, piece));
  if (is_tied())
    prolong_keeping_divergence(level, in_domain(level, piece), domain_->region(piece.node, level), to);
  else
    prolong(level, in_domain(level, piece), to);
  writer_->release_scratch(used);
  if (held.level + 1 == level) take_surface(level, level, piece, to);
}

Box Planner::in_domain(int level, const Piece& piece) const {
  Box box = piece.box;
  const Index origin = domain_->region(piece.node, level, piece.sides).lower;
  for (int axis = 0; axis < 3; ++axis) box.lower[axis] += origin[axis];
  return box;
}

View Planner::gather(int level, const Box& box, int inner, int axis) {
  if (const auto stored = find_stored(level, box)) return *stored;
  if (const auto kept = axis == 2 ? find_kept(level, box) : std::nullopt) return *kept;
  const View values = writer_->scratch(box.size, inner);
  fill(level, box, values, axis);
  return values;
}

std::optional<View> Planner::find_stored(int level, const Box& box) {
  Node node{domain_->depth(level)};
  Index local{};
  for (int axis = 0; axis < 3; ++axis) {
    // An array from the user does not hold the values of Dirichlet boundaries.
    const int first = has(scheme_->nodal, axis) ? 1 : 0;
    if (domain_->has_boundaries(axis) && (box.lower[axis] < first || box.upper(axis) > domain_->cells(axis, level)))
      return std::nullopt;
    const Segment segment = segment_at(*domain_, level, node.depth, axis, box.lower[axis], box.upper(axis));
    if (segment.count < box.size[axis]) return std::nullopt;
    node.position[axis] = segment.node;
    local[axis] = segment.local;
  }
  const Held held = source_->find(node);
  if (held.level != level || !held.is_stored) return std::nullopt;
  const Request request{{node, 0, {local, box.size}}, level, scheme_->boundary, field_};
  if (held.other_tier >= 0)
    return scheme_->nodal == 0 ? std::optional(writer_->sample(held.other_tier, request)) : std::nullopt;
  if (held.is_remote) return writer_->request(source_->owner(node), request);
  return source_->locate(node, held, 0, source_space_).moved(local);
}

}  // namespace amr::detail
